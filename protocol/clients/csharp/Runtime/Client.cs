#nullable enable
using System;
using System.IO;
using System.Linq;
using System.Numerics;

namespace Tabletide
{
    /// <summary>Follows a daemon's stream, keeps the current State, and reconnects by itself. Use it from one thread.</summary>
    public sealed class Client : IDisposable
    {
        public const string DefaultUrl = "ws://127.0.0.1:7878/v1/stream";

        readonly Inbox inbox = new();
        readonly Connection connection;
        /// <summary>Whether all that comes before the next loss of the connection is to be skipped.</summary>
        bool isStale;

        /// <summary>The table as of the last Poll.</summary>
        public readonly TableState State = new();
        /// <summary>Whether the client was connected at the last Poll.</summary>
        public bool IsConnected { get; private set; }
        /// <summary>Is raised in Poll, with a reason, when the daemon has gone or cannot be reached.</summary>
        public event Action<string>? Lost;

        /// <summary>Starts to connect. The defaults are TABLETIDE_URL and TABLETIDE_TOKEN, which the launcher sets.</summary>
        /// <exception cref="ArgumentException">The URL is not that of a stream.</exception>
        public Client(string? url = null, string? token = null)
        {
            url = new[] { url, Launcher.Given("TABLETIDE_URL"), DefaultUrl }.First(each => !string.IsNullOrEmpty(each));
            if (!Uri.TryCreate(url, UriKind.Absolute, out var uri) || uri.Scheme is not ("ws" or "wss"))
            {
                throw new ArgumentException($"\"{url}\" is not a stream's URL, such as {DefaultUrl}");
            }
            var stream = new UriBuilder(uri)
            {
                Path = uri.AbsolutePath == "/" ? "/v1/stream" : uri.AbsolutePath,
                Query = string.Join("&", uri.Query.TrimStart('?').Split('&').Where(pair => !pair.StartsWith("format=", StringComparison.Ordinal))),
            };
            connection = new Connection(stream.Uri, token?.Trim() ?? Launcher.Given("TABLETIDE_TOKEN"), inbox);
        }

        /// <summary>Applies what has arrived to the State. It never blocks, so call it once in each frame.</summary>
        public void Poll()
        {
            Launcher.Beat();
            State.TouchEvents.Clear();
            // The touches that have piled up during a pause were meant for the pause menu.
            if (Launcher.WasPaused() && IsConnected)
            {
                isStale = true;
                connection.Abort();
                State.ForgetDaemon();
            }
            if (inbox.Take() is not { } batch) return;
            foreach (var (start, length, lostReason) in batch.Entries)
            {
                if (isStale) isStale = lostReason == null;
                else if (lostReason != null) Lose(State.HasEnded ? "the recording has ended" : lostReason);
                else Apply(batch.Bytes.AsSpan(start, length));
            }
        }

        /// <summary>Moves one of the simulator's four hands. Returns false if the request could not be sent.</summary>
        public bool Steer(byte hand, Vector2 position, Pose pose, float? angle = null) =>
            connection.Send(SteerRequest(hand, position, pose, angle));

        /// <summary>Closes the connection, and stops reconnecting.</summary>
        public void Dispose() => connection.Dispose();

        /// <summary>The bytes that Steer sends.</summary>
        public static byte[] SteerRequest(byte hand, Vector2 position, Pose pose, float? angle)
        {
            var bytes = new MemoryStream();
            using var writer = new BinaryWriter(bytes);
            writer.Write(0u);
            writer.Write(hand);
            writer.Write(position.X);
            writer.Write(position.Y);
            writer.Write(angle.HasValue);
            if (angle.HasValue) writer.Write(angle.Value);
            writer.Write((uint)pose);
            return bytes.ToArray();
        }

        void Apply(ReadOnlySpan<byte> frame)
        {
            try
            {
                State.Apply(frame);
                IsConnected = true;
            }
            catch (InvalidDataException error)
            {
                connection.Abort();
                Lose($"the daemon sent a bad message: {error.Message}");
            }
        }

        void Lose(string reason)
        {
            IsConnected = false;
            State.ForgetDaemon();
            Lost?.Invoke(reason);
        }
    }
}
