// Draws the game as triangles. Each corner goes where the projector lights its point of the sand.

using System.Diagnostics;
using System.Numerics;
using Tabletide;

if (args is ["test"]) return Test.Run();

using var client = new Client();
client.Lost += Console.Error.WriteLine;
var window = new Window("My Game", Launcher.WindowSize ?? (1000, 750));
var game = new Game();
var mesh = new SandMesh();
var clock = Stopwatch.StartNew();
while (window.IsOpen())
{
    client.Poll();
    // After a pause, the game goes on from where it was.
    game.Step(client.State, Math.Min((float)clock.Elapsed.TotalSeconds, 0.05f));
    clock.Restart();
    if (client.State is { Table: { } table, Heights: { } sand }) Draw(new Projector(table, window.SizePx), sand);
    window.Show();
}
return 0;

void Draw(Projector projector, HeightMap sand)
{
    void Corner(Vector2 point, Vector3 colour) => window.AddCorner(projector.PixelOf(point, sand.HeightAt(point)), colour);

    void Disc(Vector2 centre, float radius, Vector3 colour)
    {
        const int Sides = 24;
        Vector2 Rim(int side) => centre + radius * new Vector2(MathF.Cos(side * MathF.Tau / Sides), MathF.Sin(side * MathF.Tau / Sides));
        for (int side = 0; side < Sides; side++)
        {
            Corner(centre, colour);
            Corner(Rim(side), colour);
            Corner(Rim(side + 1), colour);
        }
    }

    mesh.Update(client.State);
    foreach (int index in mesh.Triangles)
    {
        var vertex = mesh.Vertices[index];
        Corner(new(vertex.X, vertex.Y), Vector3.Lerp(new(20, 70, 150), new(200, 230, 180), Math.Clamp(vertex.Z / 200 + 0.5f, 0, 1)));
    }
    foreach (var touch in client.State.Touches) Disc(touch.Position, 6, new(255, 255, 255));
    Disc(game.Gold, Game.GoldRadius, new(255, 215, 0));
    foreach (var marble in game.Marbles) Disc(marble.Position, Marble.Radius, new(220, 20, 60));
    for (int point = 0; point < game.Score; point++) Disc(new(30 + 24 * (point % 20), 30 + 24 * (point / 20)), 9, new(255, 255, 255));
}
