using UnityEngine;

namespace Tabletide.Unity
{
    /// <summary>Makes a camera see the world as the projector does, so that its picture lands on the sand.</summary>
    [RequireComponent(typeof(Camera))]
    public sealed class ProjectorCamera : MonoBehaviour
    {
        public TableConnection Table;

        void LateUpdate()
        {
            if (Table.Client.State.Table is not { } table) return;
            var view = GetComponent<Camera>();
            // The matrix alone decides the picture. The camera's own place matters only for light and the level of detail.
            transform.SetPositionAndRotation(Table.OnSand(table.SizeMm / 2, table.SizeMm.Length()), Quaternion.Euler(90, 0, 0));
            var rows = new Projector(table, new System.Numerics.Vector2(view.pixelWidth, view.pixelHeight)).ClipFromTable;
            var clipFromTable = new Matrix4x4(
                new Vector4(rows.M11, rows.M21, rows.M31, rows.M41),
                new Vector4(rows.M12, rows.M22, rows.M32, rows.M42),
                new Vector4(rows.M13, rows.M23, rows.M33, rows.M43),
                new Vector4(rows.M14, rows.M24, rows.M34, rows.M44));
            view.projectionMatrix = clipFromTable * Table.WorldFromTable.inverse * view.cameraToWorldMatrix;
        }
    }
}
