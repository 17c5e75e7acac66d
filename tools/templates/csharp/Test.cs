// Plays the rules on a recording, with no window.

using System.Diagnostics;
using Tabletide;

static class Test
{
    /// <summary>A tap on the slope of the hollow finds the gold. Returns the exit status.</summary>
    public static int Run()
    {
        var command = new ProcessStartInfo("tabletide", "replay scene.mcap --lockstep --listen 127.0.0.1:0");
        command.RedirectStandardInput = command.RedirectStandardOutput = true;
        using var replay = Process.Start(command)!;
        using var client = new Client(replay.StandardOutput.ReadLine() ?? throw new IOException("the replay has not started"));
        var game = new Game();
        for (int stepsAfter = 0; stepsAfter < 180; stepsAfter += client.State.HasEnded ? 1 : 0)
        {
            client.Poll();
            game.Step(client.State, client.State.HasEnded ? 1 / 60f : 0);
        }
        Console.WriteLine(game.Score == 1 ? "passed" : $"failed: the score is {game.Score}");
        return game.Score == 1 ? 0 : 1;
    }
}
