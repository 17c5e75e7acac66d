#nullable enable
using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.IO;
using System.Numerics;
using System.Text;

namespace Tabletide
{
    /// <summary>Reads the parts of a message in bincode. Bad bytes give an InvalidDataException.</summary>
    internal ref struct MessageReader
    {
        ReadOnlySpan<byte> rest;

        public MessageReader(ReadOnlySpan<byte> bytes) => rest = bytes;

        public ReadOnlySpan<byte> Bytes(int count)
        {
            if (count > rest.Length) throw new InvalidDataException("the message is cut short");
            var bytes = rest.Slice(0, count);
            rest = rest.Slice(count);
            return bytes;
        }

        public bool Bool() => Bytes(1)[0] != 0;

        public uint UInt32() => BinaryPrimitives.ReadUInt32LittleEndian(Bytes(4));

        public int Index() => (int)Math.Min(UInt32(), int.MaxValue);

        public ulong UInt64() => BinaryPrimitives.ReadUInt64LittleEndian(Bytes(8));

        public float Single() => BitConverter.Int32BitsToSingle((int)UInt32());

        public Vector2 Point() => new(Single(), Single());

        /// <summary>Every item takes a byte or more, so a damaged length cannot reserve much.</summary>
        public int Length()
        {
            ulong length = UInt64();
            return length <= (ulong)rest.Length ? (int)length : throw new InvalidDataException("the message is cut short");
        }

        public string Text() => Encoding.UTF8.GetString(Bytes(Length()));

        /// <summary>Skips a message's frame and time.</summary>
        public void Stamp() => Bytes(16);

        public Table Table() => new()
        {
            SizeMm = Point(),
            Grid = Bool() ? (Index(), Index()) : null,
            HeightRangeMm = Bool() ? (Single(), Single()) : null,
            FloorMm = Bool() ? Single() : null,
            ClipFromTable = Bool() ? Matrix() : null,
        };

        public Source Source() => new()
        {
            Name = Text(),
            Senses = (Sense)Index(),
            IsSteerable = Bool(),
            IsCalibrated = Bool(),
            State = (SourceState)Index(),
            Text = Text(),
        };

        public Touch Touch() => new()
        {
            Phase = (Phase)Index(),
            Id = UInt64(),
            Kind = (TouchKind)Index(),
            Position = Point(),
            Angle = Bool() ? Single() : null,
            Symbol = Bool() ? UInt32() : null,
            Velocity = Point(),
            Shape = Bool() ? UInt64() : null,
            IsHeld = Bool(),
        };

        public void Fill(Shape shape)
        {
            shape.Id = UInt64();
            Fill((Polygon)shape);
            shape.Velocity = Point();
            shape.Spin = Single();
            Fill(shape.Contacts);
            shape.Hand = Bool() ? (Point(), Single()) : null;
            shape.StillS = Single();
        }

        public void Fill(Polygon polygon)
        {
            Fill(polygon.Outline);
            Fill(polygon.Holes);
        }

        void Fill(ReusedList<List<Vector2>> rings)
        {
            rings.Clear();
            for (int left = Length(); left > 0; left--) Fill(rings.Add());
        }

        void Fill(List<Vector2> ring)
        {
            ring.Clear();
            for (int left = Length(); left > 0; left--) ring.Add(Point());
        }

        Matrix4x4 Matrix() => new(
            Single(), Single(), Single(), Single(),
            Single(), Single(), Single(), Single(),
            Single(), Single(), Single(), Single(),
            Single(), Single(), Single(), Single());
    }

    /// <summary>The variants of a message, in the order of their indices.</summary>
    internal enum MessageKind { Hello, Table, Status, Heights, Shapes, Touches, Refused, Contours, Guide, Kinds }
}
