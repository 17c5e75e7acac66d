#nullable enable
using System.Collections.Generic;
using System.Numerics;

namespace Tabletide
{
    /// <summary>Cuts rings into convex polygons of 3 to 8 corners, for a physics engine. It reuses its memory.</summary>
    public sealed class ConvexParts
    {
        /// <summary>Box2D takes no polygon with more corners.</summary>
        const int MaxCorners = 8;

        struct Edge
        {
            public Vector2 Top, Bottom;

            public float Slope => (Bottom.X - Top.X) / (Bottom.Y - Top.Y);

            public Vector2 At(float y) => y == Bottom.Y ? Bottom : new Vector2(Top.X + Slope * (y - Top.Y), y);

            public bool Is(Edge other) => Top == other.Top && Bottom == other.Bottom;
        }

        /// <summary>A convex polygon that grows downward, between the last edges on its left and on its right.</summary>
        sealed class Part
        {
            public readonly List<Vector2> Left = new(), Right = new();
            public Edge LeftEdge, RightEdge;

            public bool Takes(Edge left, Edge right, float top)
            {
                Vector2 from = Left[Left.Count - 1], to = Right[Right.Count - 1];
                int corners = Left.Count + Right.Count + (left.Is(LeftEdge) ? 0 : 1) + (right.Is(RightEdge) ? 0 : 1);
                return from.X < to.X && from == left.At(top) && to == right.At(top) && corners <= MaxCorners
                    && left.Slope >= LeftEdge.Slope && right.Slope <= RightEdge.Slope;
            }
        }

        readonly List<Edge> edges = new(), crossed = new();
        readonly List<float> levels = new();
        readonly ReusedList<Part> parts = new();
        readonly ReusedList<List<Vector2>> polygons = new();

        /// <summary>Cuts rings such as a shape's Contacts. The result is valid until the next call.</summary>
        public ReusedList<List<Vector2>> Cut(IReadOnlyList<List<Vector2>> rings)
        {
            ReadEdges(rings);
            parts.Clear();
            for (int level = 1; level < levels.Count; level++)
            {
                if (levels[level - 1] < levels[level]) AddTrapezoids(levels[level - 1], levels[level]);
            }
            polygons.Clear();
            foreach (var part in parts)
            {
                if (part.Left[0] == part.Right[0]) part.Left.RemoveAt(0);
                part.Left.Reverse();
                if (part.Left[0] == part.Right[part.Right.Count - 1]) part.Left.RemoveAt(0);
                if (part.Left.Count + part.Right.Count < 3) continue;
                var polygon = polygons.Add();
                polygon.Clear();
                foreach (var corner in part.Right) polygon.Add(corner);
                foreach (var corner in part.Left) polygon.Add(corner);
            }
            return polygons;
        }

        void ReadEdges(IReadOnlyList<List<Vector2>> rings)
        {
            edges.Clear();
            levels.Clear();
            for (int number = 0; number < rings.Count; number++)
            {
                var ring = rings[number];
                for (int index = 0; index < ring.Count; index++)
                {
                    Vector2 from = ring[index], to = ring[(index + 1) % ring.Count];
                    edges.Add(from.Y < to.Y ? new Edge { Top = from, Bottom = to } : new Edge { Top = to, Bottom = from });
                    levels.Add(from.Y);
                }
            }
            levels.Sort();
        }

        /// <summary>Between the heights of two corners, the inside is a row of trapezoids. Each joins the part above it if it can.</summary>
        void AddTrapezoids(float top, float bottom)
        {
            float Middle(Edge edge) => edge.At(top).X + edge.At(bottom).X;
            crossed.Clear();
            foreach (var edge in edges)
            {
                if (edge.Top.Y > top || edge.Bottom.Y <= top) continue;
                int place = 0;
                while (place < crossed.Count && Middle(crossed[place]) < Middle(edge)) place++;
                crossed.Insert(place, edge);
            }
            for (int index = 1; index < crossed.Count; index += 2)
            {
                Edge left = crossed[index - 1], right = crossed[index];
                var part = PartAbove(left, right, top);
                Extend(part.Left, ref part.LeftEdge, left, bottom);
                Extend(part.Right, ref part.RightEdge, right, bottom);
            }
        }

        Part PartAbove(Edge left, Edge right, float top)
        {
            foreach (var each in parts)
            {
                if (each.Takes(left, right, top)) return each;
            }
            var part = parts.Add();
            part.Left.Clear();
            part.Right.Clear();
            part.Left.Add(left.At(top));
            part.Right.Add(right.At(top));
            return part;
        }

        static void Extend(List<Vector2> side, ref Edge last, Edge edge, float bottom)
        {
            if (side.Count > 1 && edge.Is(last)) side.RemoveAt(side.Count - 1);
            side.Add(edge.At(bottom));
            last = edge;
        }
    }
}
