using UnityEngine;

namespace Tabletide.Unity
{
    /// <summary>Shapes a terrain, and its collider, like the sand.</summary>
    [RequireComponent(typeof(Terrain), typeof(TerrainCollider))]
    public sealed class SandTerrain : MonoBehaviour
    {
        const int Resolution = 257;
        /// <summary>A terrain's heights run from 0 to 1. These stand for this far below and above the level sand.</summary>
        const float ReachMm = 500;

        public TableConnection Table;

        readonly float[,] heights = new float[Resolution, Resolution];
        TerrainData data;
        long revision;

        void Awake()
        {
            // Without a copy, playing in the editor would change the terrain's asset.
            data = Instantiate(GetComponent<Terrain>().terrainData);
            data.heightmapResolution = Resolution;
            GetComponent<Terrain>().terrainData = data;
            GetComponent<TerrainCollider>().terrainData = data;
        }

        void Update()
        {
            var state = Table.Client.State;
            if (state.Heights is not { } sand || revision == state.Revision) return;
            revision = state.Revision;
            for (int row = 0; row < Resolution; row++)
            {
                for (int column = 0; column < Resolution; column++)
                {
                    var share = new System.Numerics.Vector2(column, Resolution - 1 - row) / (Resolution - 1);
                    heights[row, column] = 0.5f + sand.HeightAt(share * sand.SizeMm) / (2 * ReachMm);
                }
            }
            transform.position = Table.WorldFromTable.MultiplyPoint3x4(new Vector3(0, sand.SizeMm.Y, -ReachMm));
            data.size = new Vector3(sand.SizeMm.X, 2 * ReachMm, sand.SizeMm.Y) * Table.UnitsPerMm;
            data.SetHeights(0, 0, heights);
        }
    }
}
