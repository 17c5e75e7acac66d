#nullable enable
using System;
using System.Numerics;

namespace Tabletide
{
    /// <summary>Says where to draw in a window that fills the projector's picture. A table with no calibration is fitted into it.</summary>
    public readonly struct Projector
    {
        /// <summary>Without a calibration, heights up to this stay within clip space.</summary>
        const float DepthMm = 4000;

        readonly Vector2 windowPx;
        /// <summary>To OpenGL's clip space. M11 to M14 are the row that gives x, from (x, y, height, 1).</summary>
        public readonly Matrix4x4 ClipFromTable;

        public Projector(Table table, Vector2 windowPx)
        {
            var size = table.SizeMm;
            var scale = 2 * Math.Min(windowPx.X / size.X, windowPx.Y / size.Y) * Vector2.One / windowPx;
            this.windowPx = windowPx;
            ClipFromTable = table.ClipFromTable ?? new Matrix4x4(
                scale.X, 0, 0, -scale.X * size.X / 2,
                0, -scale.Y, 0, scale.Y * size.Y / 2,
                0, 0, -1 / DepthMm, 0,
                0, 0, 0, 1);
        }

        /// <summary>The position in the window, from its top left corner, that lights a point at a height.</summary>
        public Vector2 PixelOf(Vector2 point, float heightMm)
        {
            var clip = Vector4.Transform(new Vector4(point, heightMm, 1), Matrix4x4.Transpose(ClipFromTable));
            return (new Vector2(clip.X, -clip.Y) / clip.W + Vector2.One) / 2 * windowPx;
        }
    }
}
