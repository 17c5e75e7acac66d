#nullable enable
using System;
using System.Collections.Generic;
using System.Numerics;

namespace Tabletide
{
    /// <summary>Moves shapes and touches ahead along their paths, to make up for the delay of the camera and the projector.</summary>
    public sealed class Predictor
    {
        /// <summary>The daemon smooths velocities, so they are about this old.</summary>
        const float VelocityLagS = 0.02f;
        /// <summary>The time constant with which accelerations are smoothed.</summary>
        const float AccelerationLagS = 0.02f;
        /// <summary>No hand accelerates faster. A larger jump in a velocity comes from shapes that have merged.</summary>
        const float MaxAccelerationMmS2 = 15000;
        /// <summary>Below the first speed nothing is moved, so that a resting hand does not tremble. The second gets all of it.</summary>
        const float SlowMmS = 100, FastMmS = 200;
        /// <summary>A shape that has been still for this long rests, even if its velocity jumps because a finger was missed.</summary>
        const float RestingS = 0.3f;
        /// <summary>The time between two reports counts as lying within these bounds.</summary>
        const float MinIntervalS = 0.016f, MaxIntervalS = 0.1f;
        /// <summary>A tracker falls silent when a finger stops. So a thing that has missed this many reports has stopped.</summary>
        const float MissedReports = 2.5f;

        /// <summary>What is known from the last report of one shape or touch.</summary>
        struct Motion
        {
            public Vector2 Position, Velocity, Acceleration;
            public float AgeS, IntervalS;
        }

        Dictionary<(bool IsShape, ulong Id), Motion> motions = new(), earlier = new();

        /// <summary>How many seconds it looks ahead.</summary>
        public float AheadS;
        /// <summary>The table's shapes, each where it will be. They are reused by the next update.</summary>
        public readonly ReusedList<Shape> Shapes = new();
        /// <summary>The touches that are down, each where it will be.</summary>
        public readonly List<Touch> Touches = new();

        public Predictor(float aheadS = 0.08f) => AheadS = aheadS;

        /// <summary>Call this in every frame of the game, with the time since the last call.</summary>
        public void Update(TableState state, float elapsedS)
        {
            (earlier, motions) = (motions, earlier);
            motions.Clear();
            Shapes.Clear();
            foreach (var shape in state.Shapes)
            {
                var corner = shape.Outline.Count > 0 ? shape.Outline[0] : default;
                var motion = Follow((true, shape.Id), corner, shape.Velocity, elapsedS);
                var (shift, seconds) = shape.StillS < RestingS ? Predict(motion) : default;
                Move(shape, shift, shape.Spin * seconds, Shapes.Add());
            }
            Touches.Clear();
            foreach (var touch in state.Touches)
            {
                var moved = touch;
                moved.Position += Predict(Follow((false, touch.Id), touch.Position, touch.Velocity, elapsedS)).Shift;
                Touches.Add(moved);
            }
        }

        Motion Follow((bool, ulong) key, Vector2 position, Vector2 velocity, float elapsedS)
        {
            var fresh = new Motion { Position = position, Velocity = velocity, IntervalS = MaxIntervalS };
            if (!earlier.TryGetValue(key, out var old)) return motions[key] = fresh;
            old.AgeS += elapsedS;
            if (old.Position == position && old.Velocity == velocity) return motions[key] = old;
            fresh.IntervalS = Math.Clamp(old.AgeS, MinIntervalS, MaxIntervalS);
            var acceleration = (old.Acceleration * AccelerationLagS + velocity - old.Velocity) / (fresh.IntervalS + AccelerationLagS);
            fresh.Acceleration = acceleration / Math.Max(acceleration.Length() / MaxAccelerationMmS2, 1);
            return motions[key] = fresh;
        }

        /// <summary>How far it will have moved, and the seconds for which its motion counts.</summary>
        (Vector2 Shift, float Seconds) Predict(Motion motion)
        {
            float share = Math.Min((motion.Velocity.Length() - SlowMmS) / (FastMmS - SlowMmS), 1);
            if (AheadS <= 0 || share <= 0 || motion.AgeS >= MissedReports * motion.IntervalS) return default;
            float seconds = AheadS + motion.AgeS;
            return ((motion.Velocity + motion.Acceleration * (VelocityLagS + seconds / 2)) * seconds * share, seconds * share);
        }

        /// <summary>The velocity is that of the hand, or else of the centre, so the shape turns around that.</summary>
        static void Move(Shape shape, Vector2 shift, float turn, Shape moved)
        {
            // Taking the angle for its tangent damps a wild spin.
            var pivot = shape.Hand?.Position ?? Centroid(shape.Outline);
            var motion = Matrix3x2.CreateRotation(MathF.Atan(turn), pivot) * Matrix3x2.CreateTranslation(shift);
            (moved.Id, moved.Velocity, moved.Spin, moved.StillS) = (shape.Id, shape.Velocity, shape.Spin, shape.StillS);
            moved.Hand = shape.Hand is { } hand ? (hand.Position + shift, hand.HeightMm) : null;
            Move(shape.Outline, motion, moved.Outline);
            moved.Holes.Clear();
            foreach (var ring in shape.Holes) Move(ring, motion, moved.Holes.Add());
            moved.Contacts.Clear();
            foreach (var ring in shape.Contacts) Move(ring, motion, moved.Contacts.Add());
        }

        static void Move(List<Vector2> ring, Matrix3x2 motion, List<Vector2> moved)
        {
            moved.Clear();
            foreach (var point in ring) moved.Add(Vector2.Transform(point, motion));
        }

        static Vector2 Centroid(List<Vector2> ring)
        {
            var sum = Vector2.Zero;
            float weight = 0;
            for (int index = 0; index < ring.Count; index++)
            {
                Vector2 from = ring[index], to = ring[(index + 1) % ring.Count];
                float cross = from.X * to.Y - to.X * from.Y;
                sum += (from + to) * cross;
                weight += 3 * cross;
            }
            return weight == 0 ? sum : sum / weight;
        }
    }
}
