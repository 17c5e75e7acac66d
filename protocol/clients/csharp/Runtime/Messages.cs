#nullable enable
using System.Collections.Generic;
using System.Numerics;

namespace Tabletide
{
    public enum Sense { Depth, Infrared, Touch }

    public enum SourceState { Waiting, Live, Lost, Ended }

    /// <summary>Each Down is followed by one Up or Cancel. A cancelled touch was lost, not lifted.</summary>
    public enum Phase { Down, Move, Up, Cancel }

    public enum TouchKind { Finger, Object, Blob }

    public enum ShapeKind { Arm, Object }

    /// <summary>What a simulated hand does.</summary>
    public enum Pose { Away, Hover, Rest, Point, Dig, Pile }

    /// <summary>The play area. Positions are in millimetres from its top left corner, with y down and heights up.</summary>
    public sealed class Table
    {
        public Vector2 SizeMm;
        public (int Columns, int Rows)? Grid;
        public (float Lowest, float Highest)? HeightRangeMm;
        public float? FloorMm;
        /// <summary>The projector's matrix. M11 to M14 are the row that gives x, from (x, y, height, 1).</summary>
        public Matrix4x4? ClipFromTable;
    }

    /// <summary>One sensor, and how it is doing.</summary>
    public sealed class Source
    {
        public string Name = "";
        public Sense Senses;
        public bool IsSteerable;
        public bool IsCalibrated;
        public SourceState State;
        public string Text = "";
    }

    /// <summary>An area with holes. The client reuses it, so copy what you keep beyond the next poll.</summary>
    public class Polygon
    {
        public readonly List<Vector2> Outline = new();
        public readonly ReusedList<List<Vector2>> Holes = new();
    }

    /// <summary>An arm, a hand or an object, as seen from straight above.</summary>
    public sealed class Shape : Polygon
    {
        public ulong Id;
        public Vector2 Velocity;
        public float Spin;
        /// <summary>The parts that touch the sand or the glass: each outline, followed by its holes.</summary>
        public readonly ReusedList<List<Vector2>> Contacts = new();
        /// <summary>The end of an arm, and its height above the sand.</summary>
        public (Vector2 Position, float HeightMm)? Hand;
        public float StillS;
    }

    /// <summary>One event of a touch: it began, moved or ended.</summary>
    public struct Touch
    {
        public Phase Phase;
        public ulong Id;
        public TouchKind Kind;
        public Vector2 Position;
        public float? Angle;
        /// <summary>The number on a tagged object.</summary>
        public uint? Symbol;
        public Vector2 Velocity;
        /// <summary>The id of the shape that it belongs to.</summary>
        public ulong? Shape;
        /// <summary>True in the Down of a touch that began before the client connected.</summary>
        public bool IsHeld;
    }
}
