// A tap drops a marble, which rolls downhill and bounces off hands. Lead it to the gold. Lengths are in millimetres.

using System.Numerics;
using Tabletide;

sealed class Marble(Vector2 position)
{
    public const float Radius = 12;
    const float Gravity = 2500;
    const float Drag = 0.8f;
    const float Bounce = 0.7f;

    public Vector2 Position = position;
    Vector2 velocity;

    public void Roll(TableState state, HeightMap sand, float seconds)
    {
        velocity -= (sand.SlopeAt(Position) * Gravity + velocity * Drag) * seconds;
        Position += velocity * seconds;
        foreach (var shape in state.Shapes)
        {
            var (edge, distance) = Distances.NearestEdge(shape.Contacts, Position);
            if (distance is < Radius and not 0) BounceTo(edge + (Position - edge) * Radius / distance);
        }
        BounceTo(Vector2.Clamp(Position, Vector2.Zero, sand.SizeMm));
    }

    void BounceTo(Vector2 place)
    {
        if (place == Position) return;
        var normal = Vector2.Normalize(place - Position);
        velocity -= normal * Math.Min(Vector2.Dot(velocity, normal), 0) * (1 + Bounce);
        Position = place;
    }
}

sealed class Game
{
    public const float GoldRadius = 24;
    const int MaxMarbles = 50;

    readonly Gestures gestures = new();
    public readonly List<Marble> Marbles = [];
    public Vector2 Gold;
    public int Score;

    public void Step(TableState state, float seconds)
    {
        foreach (var touch in state.TouchEvents)
        {
            if (gestures.Update(touch) is { Kind: GestureKind.Tap } tap) Marbles.Add(new Marble(tap.Position));
            if (Marbles.Count > MaxMarbles) Marbles.RemoveAt(0);
        }
        if (state.Heights is not { } sand) return;
        Gold = sand.SizeMm * new Vector2(0.7f, 0.5f);
        foreach (var marble in Marbles) marble.Roll(state, sand, seconds);
        Score += Marbles.RemoveAll(marble => Vector2.Distance(marble.Position, Gold) < GoldRadius);
    }
}
