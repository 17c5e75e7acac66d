#nullable enable
using System;
using System.Collections.Generic;
using System.Numerics;

namespace Tabletide
{
    /// <summary>The sand as triangles. Draw a picture of the table on it, through a Projector's matrix and with a depth test.</summary>
    public sealed class SandMesh
    {
        /// <summary>Sand bends by less than a millimetre over a cell of this size.</summary>
        const float CellMm = 12;
        const int MaxCells = 160;

        /// <summary>Each is x, y and the height, in millimetres.</summary>
        public readonly List<Vector3> Vertices = new();
        /// <summary>For each vertex, its place in a picture of the table, from 0 at the top left to 1 at the bottom right.</summary>
        public readonly List<Vector2> Uvs = new();
        /// <summary>Three indices for each triangle.</summary>
        public readonly List<int> Triangles = new();

        /// <summary>Makes the mesh that of the table as it is now. A table without heights is flat.</summary>
        public void Update(TableState state)
        {
            if (state.Table is not { SizeMm: var size }) return;
            int Cells(float sideMm) => Math.Clamp((int)Math.Ceiling(sideMm / CellMm), 1, MaxCells);
            int columns = Cells(size.X), rows = Cells(size.Y);
            Vertices.Clear();
            Uvs.Clear();
            Triangles.Clear();
            for (int row = 0; row <= rows; row++)
            {
                for (int column = 0; column <= columns; column++)
                {
                    var uv = new Vector2(column, row) / new Vector2(columns, rows);
                    int here = Vertices.Count, below = here + columns + 1;
                    Uvs.Add(uv);
                    Vertices.Add(new Vector3(uv * size, state.Heights?.HeightAt(uv * size) ?? 0));
                    if (column == columns || row == rows) continue;
                    AddTriangle(here, here + 1, below + 1);
                    AddTriangle(here, below + 1, below);
                }
            }
        }

        void AddTriangle(int first, int second, int third)
        {
            Triangles.Add(first);
            Triangles.Add(second);
            Triangles.Add(third);
        }
    }
}
