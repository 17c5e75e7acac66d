#nullable enable
using System;
using System.Buffers.Binary;
using System.Collections.Generic;

namespace Tabletide
{
    /// <summary>Carries frames from the socket's thread to the game's, in two buffers that change places.</summary>
    internal sealed class Inbox
    {
        /// <summary>Beyond this, the socket is not read, so that the daemon skips frames for a slow game.</summary>
        const int MaxWaitingBytes = 256 << 10;
        /// <summary>Where a message that can be split says whether more of it follows.</summary>
        const int MoreOffset = 20;

        /// <summary>Frames in a row. An entry with a reason stands for the loss of the connection.</summary>
        public sealed class Batch
        {
            public byte[] Bytes = new byte[2 * MaxWaitingBytes];
            public readonly List<(int Start, int Length, string? LostReason)> Entries = new(1024);
            public int Used;
        }

        readonly object gate = new();
        Batch filling = new();
        Batch taken = new();
        /// <summary>How many entries at the end are parts of a message that is not whole yet.</summary>
        int parts;

        public bool IsFull
        {
            get { lock (gate) return parts == 0 && filling.Used > MaxWaitingBytes; }
        }

        public void Add(ReadOnlySpan<byte> frame)
        {
            lock (gate)
            {
                if (filling.Used + frame.Length > filling.Bytes.Length) Array.Resize(ref filling.Bytes, 2 * filling.Bytes.Length);
                frame.CopyTo(filling.Bytes.AsSpan(filling.Used));
                filling.Entries.Add((filling.Used, frame.Length, null));
                filling.Used += frame.Length;
                bool hasMore = frame.Length > MoreOffset && frame[MoreOffset] != 0
                    && TableState.CanBeSplit((MessageKind)BinaryPrimitives.ReadInt32LittleEndian(frame));
                parts = hasMore ? parts + 1 : 0;
            }
        }

        public void AddLoss(string reason)
        {
            lock (gate)
            {
                filling.Entries.RemoveRange(filling.Entries.Count - parts, parts);
                filling.Entries.Add((0, 0, reason));
                parts = 0;
            }
        }

        /// <summary>Gives what has arrived, which is valid until the next call. Null while a message is half there.</summary>
        public Batch? Take()
        {
            lock (gate)
            {
                if (parts > 0) return null;
                (filling, taken) = (taken, filling);
                filling.Entries.Clear();
                filling.Used = 0;
                return taken;
            }
        }
    }
}
