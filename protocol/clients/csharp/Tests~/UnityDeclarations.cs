// Declares what the components use of Unity, so that they are at least compiled against the client. None of it works.

namespace UnityEngine
{
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public class Tooltip : Attribute { public Tooltip(string text) { } }
    public class RequireComponent : Attribute { public RequireComponent(Type first, Type second = null) { } }
    public static class Application { public static bool runInBackground; }
    public static class Debug { public static void LogWarning(object message) { } }
    public class Object { public static T Instantiate<T>(T original) => original; }
    public class GameObject { public GameObject(string name) { } public T AddComponent<T>() => default; }
    public class Component : Object { public Transform transform; public T GetComponent<T>() => default; }
    public class MonoBehaviour : Component { }
    public class BoxCollider : Component { public bool enabled; public Vector3 size; }
    public class Terrain : Component { public TerrainData terrainData; }
    public class TerrainCollider : Component { public TerrainData terrainData; }
    public class Camera : Component { public int pixelWidth, pixelHeight; public Matrix4x4 projectionMatrix, cameraToWorldMatrix; }
    public struct Vector4 { public Vector4(float x, float y, float z, float w) { } }
    public struct Touch { }
    public struct Pose { }

    public class TerrainData : Object
    {
        public int heightmapResolution;
        public Vector3 size;
        public void SetHeights(int x, int y, float[,] heights) { }
    }

    public class Transform
    {
        public Vector3 position;
        public void SetParent(Transform parent) { }
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) { }
    }

    public struct Quaternion
    {
        public static Quaternion Euler(float x, float y, float z) => default;
        public static Quaternion LookRotation(Vector3 forward) => default;
    }

    public record struct Vector3(float x, float y, float z)
    {
        public float magnitude => 0;
        public static Vector3 operator +(Vector3 a, Vector3 b) => a;
        public static Vector3 operator -(Vector3 a, Vector3 b) => a;
        public static Vector3 operator *(Vector3 a, float b) => a;
        public static Vector3 operator /(Vector3 a, float b) => a;
    }

    public struct Matrix4x4
    {
        public Matrix4x4(Vector4 column0, Vector4 column1, Vector4 column2, Vector4 column3) { }
        public Matrix4x4 inverse => this;
        public Vector3 MultiplyPoint3x4(Vector3 point) => point;
        public static Matrix4x4 operator *(Matrix4x4 a, Matrix4x4 b) => a;
    }
}

namespace UnityEngine.Events
{
    public class UnityEvent<T> { public void Invoke(T value) { } }
    public class UnityEvent<T, U> { public void Invoke(T first, U second) { } }
}
