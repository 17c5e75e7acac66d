#nullable enable
using System;
using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using System.Text;

namespace Tabletide
{
    /// <summary>What a game hears from the launcher that has started it, and tells it.</summary>
    public static class Launcher
    {
        const int HeartbeatMs = 1000;

        static readonly byte[] Alive = Encoding.ASCII.GetBytes("alive");
        static readonly byte[] Answer = new byte[8];
        static readonly Socket? Socket = Open();
        static readonly Stopwatch SinceBeat = new();

        /// <summary>The size in pixels that the launcher will give the game's window. Null if none has started the game.</summary>
        public static (int Width, int Height)? WindowSize
        {
            get
            {
                var sides = Given("TABLETIDE_SIZE").Split('x');
                if (sides.Length != 2 || !int.TryParse(sides[0], out int width) || !int.TryParse(sides[1], out int height)) return null;
                return (width, height);
            }
        }

        /// <summary>Says that the game has a pause menu with a way out, so that the launcher shows none of its own.</summary>
        public static void AnnounceOwnMenu() => Send(Encoding.ASCII.GetBytes("menu"));

        internal static string Given(string name) => Environment.GetEnvironmentVariable(name)?.Trim() ?? "";

        /// <summary>Says that the game has not hung.</summary>
        internal static void Beat()
        {
            if (SinceBeat.IsRunning && SinceBeat.ElapsedMilliseconds < HeartbeatMs) return;
            SinceBeat.Restart();
            Send(Alive);
        }

        /// <summary>Whether the launcher has frozen the game since the last call.</summary>
        internal static bool WasPaused() => Socket?.Available > 0 && Socket.Receive(Answer, 0, Answer.Length, SocketFlags.None, out _) > 0;

        /// <summary>It fails only if the launcher has gone, and then the game is ended anyway.</summary>
        static void Send(byte[] bytes) => Socket?.Send(bytes, 0, bytes.Length, SocketFlags.None, out _);

        static Socket? Open()
        {
            var parts = Given("TABLETIDE_LAUNCHER").Split(':');
            if (parts.Length != 2 || !IPAddress.TryParse(parts[0], out var host) || !ushort.TryParse(parts[1], out var port)) return null;
            var socket = new Socket(host.AddressFamily, SocketType.Dgram, ProtocolType.Udp);
            socket.Connect(host, port);
            return socket;
        }
    }
}
