#nullable enable
using System.Collections.Generic;
using System.Numerics;

namespace Tabletide
{
    public enum GestureKind { Tap, Drag }

    /// <summary>What a finger has done. A drag's Phase is Move, or at its end Up or Cancel.</summary>
    public struct Gesture
    {
        public GestureKind Kind;
        public ulong Id;
        public Phase Phase;
        public Vector2 Start;
        public Vector2 Position;
    }

    /// <summary>Turns touches into taps and drags. Tagged objects, and touches from before the client connected, give none.</summary>
    public sealed class Gestures
    {
        /// <summary>A finger that taps on sand slides by up to this much.</summary>
        const float SlopMm = 15;

        readonly Dictionary<ulong, (Vector2 Start, bool IsDragging)> fingers = new();

        /// <summary>Takes each of the State's TouchEvents in turn.</summary>
        public Gesture? Update(Touch touch)
        {
            if (touch.Phase == Phase.Down && !touch.IsHeld && touch.Kind != TouchKind.Object) fingers[touch.Id] = (touch.Position, false);
            if (!fingers.TryGetValue(touch.Id, out var finger)) return null;
            finger.IsDragging |= Vector2.Distance(finger.Start, touch.Position) > SlopMm;
            if (touch.Phase is Phase.Up or Phase.Cancel) fingers.Remove(touch.Id);
            else fingers[touch.Id] = finger;
            if (!finger.IsDragging && touch.Phase != Phase.Up) return null;
            return new Gesture
            {
                Kind = finger.IsDragging ? GestureKind.Drag : GestureKind.Tap,
                Id = touch.Id,
                Phase = touch.Phase,
                Start = finger.Start,
                Position = finger.IsDragging ? touch.Position : finger.Start,
            };
        }
    }
}
