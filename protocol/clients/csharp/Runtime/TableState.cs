#nullable enable
using System;
using System.Collections.Generic;
using System.IO;

namespace Tabletide
{
    /// <summary>The table as it is now, built up by applying each message in turn. Read its lists, and change none.</summary>
    public sealed class TableState
    {
        sealed class Sensor
        {
            public byte[] Name = Array.Empty<byte>();
            public readonly ReusedList<Shape> Shapes = new();
            public readonly Dictionary<ulong, ShapeKind> Kinds = new();
        }

        readonly List<Sensor> sensors = new();
        /// <summary>Whether the last message was a part that another follows.</summary>
        bool hasMore;

        /// <summary>Null before the first connection.</summary>
        public Table? Table { get; private set; }
        /// <summary>Null until heights have arrived. They are kept while the daemon is away.</summary>
        public HeightMap? Heights { get; private set; }
        /// <summary>Counts the changes of the table and its heights, so that you need to read them only when it differs.</summary>
        public long Revision { get; private set; }
        /// <summary>Whether a replay has played its recording to the end.</summary>
        public bool HasEnded { get; private set; }
        /// <summary>The daemon's sensors.</summary>
        public readonly List<Source> Sources = new();
        /// <summary>The shapes that all the sensors see.</summary>
        public readonly List<Shape> Shapes = new();
        /// <summary>The last event of each touch that is down.</summary>
        public readonly List<Touch> Touches = new();
        /// <summary>Every touch event of the last poll. A quick tap shows only here.</summary>
        public readonly List<Touch> TouchEvents = new();
        /// <summary>The sand above the level in the URL, if that asks for contours.</summary>
        public readonly ReusedList<Polygon> Contours = new();

        /// <summary>Null unless the URL asks for kinds, and for the shapes of a TUIO tracker.</summary>
        public ShapeKind? KindOf(ulong shapeId)
        {
            foreach (var sensor in sensors)
            {
                if (sensor.Kinds.TryGetValue(shapeId, out var kind)) return kind;
            }
            return null;
        }

        /// <summary>Applies one WebSocket frame in bincode. The messages of a calibration are skipped.</summary>
        /// <exception cref="InvalidDataException">The bytes are not a message.</exception>
        public void Apply(ReadOnlySpan<byte> frame)
        {
            var reader = new MessageReader(frame);
            bool continues = hasMore;
            hasMore = false;
            var kind = (MessageKind)reader.Index();
            if (CanBeSplit(kind))
            {
                reader.Stamp();
                hasMore = reader.Bool();
            }
            switch (kind)
            {
                case MessageKind.Hello: ReadHello(ref reader); break;
                case MessageKind.Table: SetTable(reader.Table()); break;
                case MessageKind.Status: ReadStatus(ref reader); break;
                case MessageKind.Heights: ReadHeights(ref reader); break;
                case MessageKind.Shapes: ReadShapes(ref reader, continues); break;
                case MessageKind.Touches: ReadTouches(ref reader); break;
                case MessageKind.Contours: ReadContours(ref reader, continues); break;
                case MessageKind.Kinds: ReadKinds(ref reader); break;
            }
        }

        internal static bool CanBeSplit(MessageKind kind) =>
            kind is MessageKind.Heights or MessageKind.Shapes or MessageKind.Touches or MessageKind.Contours;

        /// <summary>Drops what is no longer true once the daemon has gone, and cancels the touches.</summary>
        internal void ForgetDaemon()
        {
            foreach (var touch in Touches)
            {
                var cancelled = touch;
                cancelled.Phase = Phase.Cancel;
                cancelled.IsHeld = false;
                TouchEvents.Add(cancelled);
            }
            Touches.Clear();
            Shapes.Clear();
            Sources.Clear();
            sensors.Clear();
            hasMore = false;
        }

        void ReadHello(ref MessageReader reader)
        {
            if (reader.UInt32() != 1) throw new InvalidDataException("it has a newer protocol than this client");
            reader.Text();
            reader.UInt64();
            for (int streams = reader.Length(); streams > 0; streams--) reader.Text();
            SetTable(reader.Table());
        }

        void SetTable(Table table)
        {
            if (Table?.SizeMm != table.SizeMm || Table?.Grid != table.Grid)
            {
                Heights = null;
                Contours.Clear();
            }
            Table = table;
            Revision++;
        }

        void ReadStatus(ref MessageReader reader)
        {
            Sources.Clear();
            for (int left = reader.Length(); left > 0; left--) Sources.Add(reader.Source());
            HasEnded = Sources.Count > 0 && Sources.TrueForAll(source => source.State == SourceState.Ended);
        }

        void ReadHeights(ref MessageReader reader)
        {
            if (Table?.Grid is not (> 0 and <= HeightMap.MaxSide and var columns, > 0 and <= HeightMap.MaxSide and var rows)) return;
            Heights ??= new HeightMap(Table.SizeMm, columns, rows);
            for (int left = reader.Length(); left > 0; left--) Heights.ReadTile(ref reader);
            Revision++;
        }

        void ReadShapes(ref MessageReader reader, bool continues)
        {
            var own = ReadSensor(ref reader).Shapes;
            if (!continues) own.Clear();
            for (int left = reader.Length(); left > 0; left--) reader.Fill(own.Add());
            Shapes.Clear();
            foreach (var sensor in sensors)
            {
                foreach (var shape in sensor.Shapes) Shapes.Add(shape);
            }
        }

        void ReadTouches(ref MessageReader reader)
        {
            ReadSensor(ref reader);
            for (int left = reader.Length(); left > 0; left--)
            {
                var touch = reader.Touch();
                TouchEvents.Add(touch);
                int index = 0;
                while (index < Touches.Count && Touches[index].Id != touch.Id) index++;
                if (index < Touches.Count) Touches.RemoveAt(index);
                if (touch.Phase is Phase.Down or Phase.Move) Touches.Insert(index, touch);
            }
        }

        void ReadContours(ref MessageReader reader, bool continues)
        {
            reader.Single();
            if (!continues) Contours.Clear();
            for (int left = reader.Length(); left > 0; left--) reader.Fill(Contours.Add());
        }

        void ReadKinds(ref MessageReader reader)
        {
            reader.Stamp();
            var kinds = ReadSensor(ref reader).Kinds;
            kinds.Clear();
            for (int left = reader.Length(); left > 0; left--) kinds[reader.UInt64()] = (ShapeKind)reader.Index();
        }

        /// <summary>The name is compared as bytes, since a string for each message would be garbage.</summary>
        Sensor ReadSensor(ref MessageReader reader)
        {
            var name = reader.Bytes(reader.Length());
            foreach (var sensor in sensors)
            {
                if (name.SequenceEqual(sensor.Name)) return sensor;
            }
            sensors.Add(new Sensor { Name = name.ToArray() });
            return sensors[sensors.Count - 1];
        }
    }
}
