using UnityEngine;

namespace Tabletide.Unity
{
    /// <summary>
    /// Follows the daemon for the other components. The table's top left corner is at this object. Its x runs along the
    /// object's x, its y against the object's z, and heights are up. Leave the object's rotation and scale as they are.
    /// </summary>
    [DefaultExecutionOrder(-100)]
    public sealed class TableConnection : MonoBehaviour
    {
        [Tooltip("Leave it empty for the daemon that the launcher names, or the one on this computer.")]
        public string Url = "";
        public float UnitsPerMm = 0.01f;

        public Client Client { get; private set; }

        public Matrix4x4 WorldFromTable => new(
            new Vector4(UnitsPerMm, 0, 0, 0),
            new Vector4(0, 0, -UnitsPerMm, 0),
            new Vector4(0, UnitsPerMm, 0, 0),
            new Vector4(transform.position.x, transform.position.y, transform.position.z, 1));

        /// <summary>The place in the world of a point that is so far above the sand.</summary>
        public Vector3 OnSand(System.Numerics.Vector2 point, float aboveMm = 0)
        {
            float heightMm = (Client.State.Heights?.HeightAt(point) ?? 0) + aboveMm;
            return WorldFromTable.MultiplyPoint3x4(new Vector3(point.X, point.Y, heightMm));
        }

        void Awake()
        {
            // Under the launcher, the window does not always have the focus.
            Application.runInBackground = true;
            Client = new Client(Url);
            Client.Lost += reason => Debug.LogWarning(reason);
        }

        void Update() => Client.Poll();

        void OnDestroy() => Client?.Dispose();
    }
}
