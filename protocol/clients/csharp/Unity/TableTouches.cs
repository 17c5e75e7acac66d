using UnityEngine;
using UnityEngine.Events;

namespace Tabletide.Unity
{
    /// <summary>Raises an event for each tap and each step of a drag, with places in the world.</summary>
    public sealed class TableTouches : MonoBehaviour
    {
        public TableConnection Table;
        public UnityEvent<Vector3> Tapped = new();
        [Tooltip("Gets where the finger came down, and where it is now.")]
        public UnityEvent<Vector3, Vector3> Dragged = new();

        readonly Gestures gestures = new();

        void Update()
        {
            foreach (var touch in Table.Client.State.TouchEvents)
            {
                if (gestures.Update(touch) is not { } gesture) continue;
                if (gesture.Kind == GestureKind.Tap) Tapped.Invoke(Table.OnSand(gesture.Position));
                else Dragged.Invoke(Table.OnSand(gesture.Start), Table.OnSand(gesture.Position));
            }
        }
    }
}
