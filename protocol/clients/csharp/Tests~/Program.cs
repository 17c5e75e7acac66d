// test_csharp.py runs each of these methods by its name, with its arguments.

using System.Diagnostics;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text.Json;
using Tabletide;

typeof(Tests).GetMethod(args[0]).Invoke(null, args[1..]);

public static class Tests
{
    static readonly Vector2 Spot = new(500, 400);

    static void Check(bool holds, [CallerArgumentExpression("holds")] string text = "")
    {
        if (!holds) throw new Exception(text);
    }

    static void Until(Client client, Func<bool> holds, [CallerArgumentExpression("holds")] string text = "")
    {
        var clock = Stopwatch.StartNew();
        for (client.Poll(); !holds(); client.Poll())
        {
            Check(clock.Elapsed.TotalSeconds < 90, text);
            client.Steer(0, Spot, Pose.Point);
            Thread.Sleep(20);
        }
    }

    static Vector2 Point(JsonElement pair) => new(pair[0].GetSingle(), pair[1].GetSingle());

    static List<Vector2> Ring(JsonElement points) => points.EnumerateArray().Select(Point).ToList();

    static bool AreSame(IEnumerable<List<Vector2>> rings, JsonElement json) =>
        rings.Count() == json.GetArrayLength() && rings.Zip(json.EnumerateArray()).All(it => it.First.SequenceEqual(Ring(it.Second)));

    static TableState Golden(string folder, params string[] names)
    {
        var state = new TableState();
        foreach (var name in names) state.Apply(File.ReadAllBytes($"{folder}/{name}.bin"));
        return state;
    }

    public static void GoldenBytesSayWhatTheirJsonSays(string folder)
    {
        JsonElement Json(string name) => JsonDocument.Parse(File.ReadAllText($"{folder}/{name}.json")).RootElement.GetProperty(name);
        var state = Golden(folder, "hello", "status", "heights", "kinds", "shapes", "touches", "contours", "refused", "guide-disc", "pattern");
        Check(state.Table.SizeMm == new Vector2(1000, 750) && state.Table.Grid == (400, 300));
        Check(state.Table.ClipFromTable is { M14: -1, M22: -0.25f, M24: 1 } && state.Table.FloorMm == -150);
        Check(state.Heights.Cells[32] == -125 && state.Heights.HeightAt(new(82.5f, -50)) == 8.75f);
        Check(Vector2.Distance(state.Heights.SlopeAt(new(81.25f, 1.25f)), new(6, 2.5f)) < 1e-3);
        Check(state.Sources.Select(it => $"{it.Name} {it.Senses} {it.State} {it.IsSteerable} {it.Text}").ElementAt(1) == "infrared Infrared Lost False as it says");
        Check(state.KindOf(3) == ShapeKind.Arm && state.KindOf(4) == ShapeKind.Object && state.KindOf(5) == null);

        var shape = state.Shapes[0];
        var json = Json("shapes").GetProperty("shapes")[0];
        Check(shape.Outline.SequenceEqual(Ring(json.GetProperty("outline"))) && shape.Velocity == Point(json.GetProperty("velocity")));
        Check(AreSame(shape.Holes, json.GetProperty("holes")) && AreSame(shape.Contacts, json.GetProperty("contacts")));
        Check(shape.Hand?.Position == Point(json.GetProperty("hand").GetProperty("position")) && shape.StillS == json.GetProperty("still_s").GetSingle());
        Check(state.Contours[0].Outline.SequenceEqual(Ring(Json("contours").GetProperty("polygons")[0].GetProperty("outline"))));
        var events = state.TouchEvents.Select(it => $"{it.Phase} {it.Kind} {it.Id} {it.Symbol} {it.Shape} {it.IsHeld}".ToLower());
        var fields = new[] { "phase", "kind", "id", "symbol", "shape", "held" };
        Check(events.SequenceEqual(Json("touches").GetProperty("events").EnumerateArray().Select(it => string.Join(" ", fields.Select(it.GetProperty)).ToLower())));
        Check(state.Touches.Single() is { Id: 9, Phase: Phase.Move });

        state.Apply(File.ReadAllBytes($"{folder}/table.bin"));
        Check(state.Heights == null && state.Table.ClipFromTable == null);
        Check(Client.SteerRequest(1, new(250, 300), Pose.Pile, 1.5f).SequenceEqual(File.ReadAllBytes($"{folder}/steer.bin")));
    }

    public static void DamagedBytesAreRefusedAndBreakNothing(string folder)
    {
        var random = new Random(1);
        int refused = 0;
        foreach (var path in Directory.GetFiles(folder, "*.bin").SelectMany(path => Enumerable.Repeat(path, 300)))
        {
            var state = Golden(folder, "hello");
            var bytes = File.ReadAllBytes(path);
            bytes[random.Next(bytes.Length)] = (byte)random.Next(256);
            try { state.Apply(bytes.AsSpan(0, bytes.Length - random.Next(2))); }
            catch (InvalidDataException) { refused++; }
        }
        Check(refused > 1000);
    }

    public static void TheHelpersGiveWhatThoseOfTheOtherClientsGive(string folder)
    {
        var cases = JsonDocument.Parse(File.ReadAllText($"{folder}/../helpers.json")).RootElement;
        var frame = cases.GetProperty("frame");
        var rings = new[] { Ring(frame.GetProperty("outline")), Ring(frame.GetProperty("holes")[0]) };
        foreach (var each in frame.GetProperty("distances").EnumerateArray())
        {
            Check(Math.Abs(Distances.NearestEdge(rings, Point(each[0])).Distance - each[1].GetSingle()) < 1e-3);
        }
        var gestures = new Gestures();
        foreach (var each in cases.GetProperty("touches").EnumerateArray())
        {
            var touch = new Touch { Phase = Enum.Parse<Phase>(each[0].GetString(), true), Id = each[1].GetUInt64(), Position = Point(each[2]) };
            Check(gestures.Update(touch)?.Kind.ToString().ToLower() == each[3].GetString());
        }
        var predictor = new Predictor();
        foreach (var each in cases.GetProperty("predictions").EnumerateArray())
        {
            var (id, x, velocity) = (each[1].GetUInt64(), each[2].GetSingle(), new Vector2(each[3].GetSingle(), 0));
            var moving = new TableState();
            moving.Shapes.Add(new Shape { Id = id, Velocity = velocity, Spin = each[4].GetSingle(), StillS = each[7].GetSingle(),
                Outline = { new(x, 0), new(x + 100, 0), new(x + 100, 100), new(x, 100) } });
            moving.Touches.Add(new Touch { Id = id, Velocity = velocity, Position = new(x, 0) });
            predictor.Update(moving, each[0].GetSingle());
            Check(Vector2.Distance(predictor.Shapes[0].Outline[0], Point(each[5])) < 0.01);
            Check(Vector2.Distance(predictor.Touches[0].Position, new(each[6].GetSingle(), 0)) < 0.01);
        }
        foreach (var each in cases.GetProperty("pixels").EnumerateArray())
        {
            var m = each.GetProperty("clip_from_table").Deserialize<float[][]>()?.SelectMany(row => row).ToArray();
            var table = new Table { SizeMm = new(1000, 750) };
            if (m != null) table.ClipFromTable = new(m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8], m[9], m[10], m[11], m[12], m[13], m[14], m[15]);
            var point = each.GetProperty("point");
            var pixel = new Projector(table, Point(cases.GetProperty("window"))).PixelOf(Point(point), point[2].GetSingle());
            Check(Vector2.Distance(pixel, Point(each.GetProperty("pixel"))) < 0.01);
        }
        var state = Golden(folder, "hello", "heights", "shapes");
        var mesh = new SandMesh();
        mesh.Update(state);
        Check(mesh.Vertices.Max(it => it.Z) > 1 && mesh.Triangles.Max() == mesh.Vertices.Count - 1 && mesh.Uvs[^1] == Vector2.One);
        Check(state.Shapes[0].DistanceTo(state.Shapes[0].Outline[1]) == 0);
    }

    /// <summary>Reads lists of rings, and prints their convex parts.</summary>
    public static void CutIntoConvexParts()
    {
        var cutter = new ConvexParts();
        var all = JsonDocument.Parse(Console.In.ReadToEnd()).RootElement.EnumerateArray();
        var parts = all.Select(rings => cutter.Cut(rings.EnumerateArray().Select(Ring).ToList()).Select(ring => ring.Select(it => new[] { it.X, it.Y })));
        Console.WriteLine(JsonSerializer.Serialize(parts));
    }

    /// <summary>Prints the heights at the end of a replay.</summary>
    public static void FollowToTheEnd(string url)
    {
        using var client = new Client(url);
        string reason = null;
        client.Lost += it => reason = it;
        Until(client, () => reason != null);
        Check(reason == "the recording has ended");
        Console.WriteLine(JsonSerializer.Serialize(client.State.Heights.Cells));
    }

    /// <summary>Prints a line when the daemon is to be stopped, and another when the next is to be started.</summary>
    public static void OutliveTheDaemon(string url)
    {
        using var client = new Client(url);
        Until(client, () => client.State.Touches.Any(it => Vector2.Distance(it.Position, Spot) < 20));
        Console.WriteLine("touching");
        Until(client, () => !client.IsConnected);
        Check(client.State.TouchEvents.Any(it => it.Phase == Phase.Cancel) && client.State.Heights != null);
        Check(client.State.Touches.Count + client.State.Shapes.Count + client.State.Sources.Count == 0);
        Console.WriteLine("lost");
        Until(client, () => client.IsConnected && client.State.Shapes.Count > 0);
    }

    /// <summary>Prints why there is no connection, or that there is one.</summary>
    public static void Connect(string url, string token)
    {
        using var client = new Client(url, token);
        string reason = null;
        client.Lost += it => reason = it;
        Until(client, () => client.State.Heights != null || reason != null);
        Console.WriteLine(reason ?? "connected");
    }

    /// <summary>The replay loops. Buffers grow for a while, and a loop's start brings a new status.</summary>
    public static void ASteadyFrameMakesNoGarbageOnAnyThread(string url)
    {
        using var client = new Client(url);
        var (mesh, parts, gestures, predictor) = (new SandMesh(), new ConvexParts(), new Gestures(), new Predictor());
        var clock = Stopwatch.StartNew();
        for (int cleanFrames = 0; cleanFrames < 20;)
        {
            Check(clock.Elapsed.TotalSeconds < 90);
            long before = GC.GetTotalAllocatedBytes(true), revision = client.State.Revision;
            Thread.Sleep(16);
            client.Poll();
            mesh.Update(client.State);
            predictor.Update(client.State, 0.016f);
            foreach (var touch in client.State.TouchEvents) gestures.Update(touch);
            foreach (var shape in client.State.Shapes) parts.Cut(shape.Contacts);
            if (GC.GetTotalAllocatedBytes(true) != before) cleanFrames = 0;
            else if (client.State.Revision != revision && client.State.Shapes.Count > 0) cleanFrames++;
        }
    }
}
