#nullable enable
using System;
using System.Buffers.Binary;
using System.Numerics;

namespace Tabletide
{
    /// <summary>The heights of the sand on a grid, as seen from straight above.</summary>
    public sealed class HeightMap
    {
        internal const int MaxSide = 2048;

        public readonly Vector2 SizeMm;
        public readonly int Columns;
        public readonly int Rows;
        /// <summary>The heights at the cells' centres, in tenths of a millimetre, row by row.</summary>
        public readonly short[] Cells;

        internal HeightMap(Vector2 sizeMm, int columns, int rows)
        {
            SizeMm = sizeMm;
            Columns = columns;
            Rows = rows;
            Cells = new short[columns * rows];
        }

        /// <summary>The height in millimetres, between cells too. Outside the table it is that of the nearest edge.</summary>
        public float HeightAt(Vector2 point)
        {
            var (left, right, across) = Between(point.X / SizeMm.X, Columns);
            var (top, bottom, down) = Between(point.Y / SizeMm.Y, Rows);
            float Along(int row) => Cells[row * Columns + left] * (1 - across) + Cells[row * Columns + right] * across;
            return (Along(top) * (1 - down) + Along(bottom) * down) / 10;
        }

        /// <summary>How much the sand rises for each millimetre along x, and along y.</summary>
        public Vector2 SlopeAt(Vector2 point)
        {
            var cell = SizeMm / new Vector2(Columns, Rows);
            float Rise(Vector2 axis) => HeightAt(point + cell * axis) - HeightAt(point - cell * axis);
            return new Vector2(Rise(Vector2.UnitX), Rise(Vector2.UnitY)) / (2 * cell);
        }

        /// <summary>Copies the reader's next tile, unless it does not fit the grid.</summary>
        internal void ReadTile(ref MessageReader reader)
        {
            long column = reader.Index(), row = reader.Index(), columns = reader.Index(), rows = reader.Index();
            var bytes = reader.Bytes(2 * reader.Length());
            if (column + columns > Columns || row + rows > Rows || bytes.Length != 2 * columns * rows) return;
            for (int cell = 0; cell < columns * rows; cell++)
            {
                long index = (row + cell / columns) * Columns + column + cell % columns;
                Cells[index] = BinaryPrimitives.ReadInt16LittleEndian(bytes.Slice(2 * cell));
            }
        }

        static (int, int, float) Between(float share, int cells)
        {
            float place = float.IsNaN(share) ? 0 : Math.Clamp(share * cells - 0.5f, 0, cells - 1);
            return ((int)place, Math.Min((int)place + 1, cells - 1), place - (int)place);
        }
    }
}
