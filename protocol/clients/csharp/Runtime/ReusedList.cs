#nullable enable
using System.Collections;
using System.Collections.Generic;

namespace Tabletide
{
    /// <summary>A list whose items are filled again in later frames, so that they make no garbage.</summary>
    public sealed class ReusedList<T> : IReadOnlyList<T> where T : class, new()
    {
        readonly List<T> items = new();
        readonly List<T> spares = new();

        public int Count => items.Count;

        public T this[int index] => items[index];

        public List<T>.Enumerator GetEnumerator() => items.GetEnumerator();

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>The item still holds what it held before.</summary>
        internal T Add()
        {
            var item = spares.Count > 0 ? spares[spares.Count - 1] : new T();
            if (spares.Count > 0) spares.RemoveAt(spares.Count - 1);
            items.Add(item);
            return item;
        }

        internal void Clear()
        {
            // In this order, each item comes back at its old place, where it has most likely grown large enough.
            for (int index = items.Count - 1; index >= 0; index--) spares.Add(items[index]);
            items.Clear();
        }
    }
}
