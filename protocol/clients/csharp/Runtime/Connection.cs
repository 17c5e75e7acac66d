#nullable enable
using System;
using System.Diagnostics;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;

namespace Tabletide
{
    /// <summary>Keeps a WebSocket to the daemon open, in the background, and puts what arrives into an inbox.</summary>
    internal sealed class Connection : IDisposable
    {
        const int RetryMs = 250;
        const int ProbeAfterMs = 1000;
        const int TimeoutMs = 4000;
        const int MaxFrameBytes = 64 << 10;

        readonly Uri uri;
        readonly string token;
        readonly Inbox inbox;
        readonly Timer watchdog;
        readonly Stopwatch clock = Stopwatch.StartNew();
        readonly object gate = new();
        ClientWebSocket? socket;
        Task sending = Task.CompletedTask;
        long heardAtMs;
        volatile bool isClosed;

        public Connection(Uri uri, string token, Inbox inbox)
        {
            this.uri = uri;
            this.token = token;
            this.inbox = inbox;
            watchdog = new Timer(_ => CheckSilence(), null, ProbeAfterMs, ProbeAfterMs);
            Task.Run(Follow);
        }

        /// <summary>Never waits. Returns false if there is no connection, or the last request is still on its way.</summary>
        public bool Send(byte[] request)
        {
            lock (gate)
            {
                if (socket?.State != WebSocketState.Open || !sending.IsCompleted) return false;
                sending = socket.SendAsync(new ArraySegment<byte>(request), WebSocketMessageType.Binary, true, default);
                return true;
            }
        }

        /// <summary>Ends this connection, so that another is made.</summary>
        public void Abort()
        {
            lock (gate) socket?.Abort();
        }

        public void Dispose()
        {
            isClosed = true;
            watchdog.Dispose();
            Abort();
        }

        async Task Follow()
        {
            string? lastReason = null;
            var frame = new byte[MaxFrameBytes];
            while (!isClosed)
            {
                using var opened = new ClientWebSocket();
                string reason;
                try
                {
                    opened.Options.Proxy = null;
                    if (token != "") opened.Options.SetRequestHeader("Authorization", $"Bearer {token}");
                    using var timeout = new CancellationTokenSource(TimeoutMs);
                    await opened.ConnectAsync(uri, timeout.Token).ConfigureAwait(false);
                    NoteSign();
                    lock (gate) socket = opened;
                    lastReason = null;
                    await Receive(opened, frame).ConfigureAwait(false);
                    reason = $"the daemon closed the stream: {opened.CloseStatusDescription}";
                }
                catch (Exception error)
                {
                    var cause = error is OperationCanceledException ? "it does not answer" : error.GetBaseException().Message;
                    reason = $"cannot reach {uri.Authority}: {cause}";
                }
                lock (gate) socket = null;
                if (reason != lastReason) inbox.AddLoss(reason);
                lastReason = reason;
                await Task.Delay(RetryMs).ConfigureAwait(false);
            }
        }

        async Task Receive(ClientWebSocket opened, byte[] frame)
        {
            int length = 0;
            while (!isClosed)
            {
                if (length == frame.Length) throw new WebSocketException("it sent a message that is too large");
                var part = await opened.ReceiveAsync(frame.AsMemory(length), default).ConfigureAwait(false);
                if (part.MessageType == WebSocketMessageType.Close) return;
                length += part.Count;
                if (!part.EndOfMessage) continue;
                inbox.Add(frame.AsSpan(0, length));
                length = 0;
                for (NoteSign(); inbox.IsFull && !isClosed; NoteSign()) await Task.Delay(5).ConfigureAwait(false);
            }
        }

        void NoteSign() => Interlocked.Exchange(ref heardAtMs, clock.ElapsedMilliseconds);

        /// <summary>A still table is as silent as a pulled cable. So this sends an empty request, which a daemon refuses.</summary>
        void CheckSilence()
        {
            long silenceMs = clock.ElapsedMilliseconds - Interlocked.Read(ref heardAtMs);
            if (silenceMs > TimeoutMs) Abort();
            else if (silenceMs > ProbeAfterMs) Send(Array.Empty<byte>());
        }
    }
}
