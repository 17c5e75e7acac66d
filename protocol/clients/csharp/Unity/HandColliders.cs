using System.Collections.Generic;
using UnityEngine;

namespace Tabletide.Unity
{
    /// <summary>Puts a wall of colliders along the edge of whatever touches the table.</summary>
    public sealed class HandColliders : MonoBehaviour
    {
        public TableConnection Table;
        public float HeightMm = 60;
        public float ThicknessMm = 10;

        // Boxes need no mesh to be prepared, so they can follow a hand in every frame.
        readonly List<BoxCollider> boxes = new();

        void FixedUpdate()
        {
            int used = 0;
            foreach (var shape in Table.Client.State.Shapes)
            {
                foreach (var ring in shape.Contacts)
                {
                    for (int index = 0; index < ring.Count; index++)
                    {
                        Place(used++, Table.OnSand(ring[index]), Table.OnSand(ring[(index + 1) % ring.Count]));
                    }
                }
            }
            for (int index = 0; index < boxes.Count; index++) boxes[index].enabled = index < used;
        }

        void Place(int index, Vector3 from, Vector3 to)
        {
            if (index == boxes.Count)
            {
                boxes.Add(new GameObject("Hand's edge").AddComponent<BoxCollider>());
                boxes[index].transform.SetParent(transform);
            }
            boxes[index].transform.SetPositionAndRotation((from + to) / 2, Quaternion.LookRotation(to - from));
            boxes[index].size = new Vector3(ThicknessMm * Table.UnitsPerMm, 2 * HeightMm * Table.UnitsPerMm, (to - from).magnitude);
        }
    }
}
