#nullable enable
using System;
using System.Collections.Generic;
using System.Numerics;

namespace Tabletide
{
    /// <summary>Distances to shapes, in millimetres. They are negative inside a shape, and infinite without one.</summary>
    public static class Distances
    {
        /// <summary>How far a point is from a shape's edge.</summary>
        public static float DistanceTo(this Polygon shape, Vector2 point)
        {
            var nearest = NearestEdge(shape.Holes, point);
            Visit(shape.Outline, point, ref nearest);
            return nearest.Distance;
        }

        /// <summary>The nearest point on the edges of rings, such as a shape's Contacts, and its distance.</summary>
        public static (Vector2 Point, float Distance) NearestEdge(IReadOnlyList<List<Vector2>> rings, Vector2 point)
        {
            var nearest = (point, float.PositiveInfinity);
            for (int ring = 0; ring < rings.Count; ring++) Visit(rings[ring], point, ref nearest);
            return nearest;
        }

        static void Visit(List<Vector2> ring, Vector2 point, ref (Vector2 Point, float Distance) nearest)
        {
            for (int index = 0; index < ring.Count; index++)
            {
                Vector2 from = ring[index], to = ring[(index + 1) % ring.Count], along = to - from;
                var onEdge = from + along * Math.Clamp(Vector2.Dot(point - from, along) / Math.Max(along.LengthSquared(), 1e-12f), 0, 1);
                float distance = Vector2.Distance(point, onEdge);
                if (distance < Math.Abs(nearest.Distance)) nearest = (onEdge, float.IsNegative(nearest.Distance) ? -distance : distance);
                bool isCrossed = from.Y > point.Y != to.Y > point.Y && point.X < from.X + (point.Y - from.Y) / along.Y * along.X;
                if (isCrossed) nearest.Distance = -nearest.Distance;
            }
        }
    }
}
