// A window that shows coloured triangles, through the library SDL 2. Any engine or library can take its place.

using System.Numerics;
using System.Runtime.InteropServices;

sealed class Window
{
    const string Sdl = "libSDL2-2.0.so.0";
    const int AnyPosition = 0x1FFF0000;
    const uint Resizable = 0x20;
    const int QuitEvent = 0x100;
    const int FrameMs = 12;

    readonly record struct Vertex(Vector2 Pixel, byte Red, byte Green, byte Blue, byte Alpha, Vector2 Uv);

    readonly nint renderer;
    readonly List<Vertex> corners = [];
    readonly int[] sdlEvent = new int[14];

    public Window(string title, (int Width, int Height) size)
    {
        renderer = SDL_CreateRenderer(SDL_CreateWindow(title, AnyPosition, AnyPosition, size.Width, size.Height, Resizable), -1, 0);
        if (renderer == 0) throw new IOException($"cannot open a window: {Marshal.PtrToStringUTF8(SDL_GetError())}");
    }

    public Vector2 SizePx => SDL_GetRendererOutputSize(renderer, out int width, out int height) == 0 ? new(width, height) : Vector2.One;

    public bool IsOpen()
    {
        while (SDL_PollEvent(sdlEvent) != 0)
        {
            if (sdlEvent[0] == QuitEvent) return false;
        }
        return true;
    }

    /// <summary>Each three corners make a triangle. A colour's parts run from 0 to 255.</summary>
    public void AddCorner(Vector2 pixel, Vector3 colour) => corners.Add(new(pixel, (byte)colour.X, (byte)colour.Y, (byte)colour.Z, 255, default));

    public void Show()
    {
        SDL_RenderClear(renderer);
        SDL_RenderGeometry(renderer, 0, ref MemoryMarshal.GetReference(CollectionsMarshal.AsSpan(corners)), corners.Count, 0, 0);
        SDL_RenderPresent(renderer);
        corners.Clear();
        Thread.Sleep(FrameMs);
    }

    [DllImport(Sdl)] static extern nint SDL_CreateWindow([MarshalAs(UnmanagedType.LPUTF8Str)] string title, int x, int y, int width, int height, uint flags);
    [DllImport(Sdl)] static extern nint SDL_CreateRenderer(nint window, int driver, uint flags);
    [DllImport(Sdl)] static extern nint SDL_GetError();
    [DllImport(Sdl)] static extern int SDL_GetRendererOutputSize(nint renderer, out int width, out int height);
    [DllImport(Sdl)] static extern int SDL_PollEvent([Out] int[] sdlEvent);
    [DllImport(Sdl)] static extern void SDL_RenderClear(nint renderer);
    [DllImport(Sdl)] static extern void SDL_RenderGeometry(nint renderer, nint texture, ref Vertex first, int count, nint indices, int indexCount);
    [DllImport(Sdl)] static extern void SDL_RenderPresent(nint renderer);
}
