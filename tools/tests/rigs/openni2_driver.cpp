// A camera for the real OpenNI 2 library. Like an Xtion, it mirrors its images until it is told not to.
// Each line of the file `serials` in the folder CAMERA_FOLDER is one camera, which is unplugged when the file is
// removed. While the file `hang` exists, no frames come.

#include <Driver/OniDriverAPI.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <fstream>
#include <string>
#include <thread>

using namespace oni::driver;

constexpr int WIDTH = 64;
constexpr int HEIGHT = 48;
constexpr int COLOUR_SHIFT = 4;

std::string file(const char* name) { return std::string(getenv("CAMERA_FOLDER")) + "/" + name; }
bool exists(const char* name) { return access(file(name).c_str(), F_OK) == 0; }

template <typename T>
OniStatus give(T value, void* data, int* size) {
  if (*size < int(sizeof value)) return ONI_STATUS_BAD_PARAMETER;
  std::memcpy(data, &value, *size = sizeof value);
  return ONI_STATUS_OK;
}

struct Stream : StreamBase {
  OniSensorType sensor;
  OniVideoMode mode;
  OniBool is_mirrored = true;
  std::atomic<bool> is_running{false};
  std::thread thread;

  Stream(const OniSensorInfo& info) : sensor(info.sensorType), mode(info.pSupportedVideoModes[0]) {}

  int flip(int x) { return is_mirrored ? WIDTH - 1 - x : x; }

  void send(int number) {
    OniFrame* frame = getServices().acquireFrame();
    frame->sensorType = sensor;
    frame->videoMode = mode;
    frame->frameIndex = number;
    frame->timestamp = number * 33333;
    frame->width = WIDTH;
    frame->height = HEIGHT;
    frame->stride = WIDTH * (sensor == ONI_SENSOR_DEPTH ? 2 : 3);
    frame->croppingEnabled = frame->cropOriginX = frame->cropOriginY = 0;
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
      int x = flip(pixel % WIDTH);
      int y = pixel / WIDTH;
      if (sensor == ONI_SENSOR_DEPTH) {
        static_cast<OniDepthPixel*>(frame->data)[pixel] = x < 3 ? 0 : 10000 + 7 * x + y + number % 2;
      } else {
        std::memset(static_cast<char*>(frame->data) + 3 * pixel, 3 * x + y, 3);
      }
    }
    raiseNewFrame(frame);
    getServices().releaseFrame(frame);
  }

  OniStatus start() override {
    is_running = true;
    thread = std::thread([this] {
      for (int number = 1; is_running; number++) {
        usleep(33333);
        if (exists("serials") && !exists("hang")) send(number);
      }
    });
    return ONI_STATUS_OK;
  }

  void stop() override {
    if (is_running.exchange(false)) thread.join();
  }

  OniStatus getProperty(int id, void* data, int* size) override {
    switch (id) {
      case ONI_STREAM_PROPERTY_VIDEO_MODE: return give(mode, data, size);
      case ONI_STREAM_PROPERTY_MIRRORING: return give(is_mirrored, data, size);
      case ONI_STREAM_PROPERTY_HORIZONTAL_FOV: return give(1.0f, data, size);
      case ONI_STREAM_PROPERTY_VERTICAL_FOV: return give(0.8f, data, size);
      case ONI_STREAM_PROPERTY_MAX_VALUE: return give(65535, data, size);
      case ONI_STREAM_PROPERTY_CROPPING: return give(OniCropping{}, data, size);
      default: return ONI_STATUS_NOT_SUPPORTED;
    }
  }

  OniStatus setProperty(int id, const void* data, int) override {
    if (id != ONI_STREAM_PROPERTY_MIRRORING) return ONI_STATUS_NOT_SUPPORTED;
    is_mirrored = *static_cast<const OniBool*>(data);
    return ONI_STATUS_OK;
  }

  OniStatus convertDepthToColorCoordinates(StreamBase*, int x, int y, OniDepthPixel, int* across, int* down) override {
    *across = flip(flip(x) - COLOUR_SHIFT);
    *down = y;
    return ONI_STATUS_OK;
  }
};

struct Device : DeviceBase {
  struct Serial { char text[32]; } serial = {};
  OniVideoMode modes[2] = {{ONI_PIXEL_FORMAT_DEPTH_100_UM, WIDTH, HEIGHT, 30}, {ONI_PIXEL_FORMAT_RGB888, WIDTH, HEIGHT, 30}};
  OniSensorInfo sensors[2] = {{ONI_SENSOR_DEPTH, 1, &modes[0]}, {ONI_SENSOR_COLOR, 1, &modes[1]}};

  Device(const std::string& uri) { uri.copy(serial.text, sizeof serial.text - 1); }

  OniStatus getSensorInfoList(OniSensorInfo** list, int* count) override {
    *list = sensors;
    *count = 2;
    return ONI_STATUS_OK;
  }

  OniStatus getProperty(int id, void* data, int* size) override {
    return id == ONI_DEVICE_PROPERTY_SERIAL_NUMBER ? give(serial, data, size) : ONI_STATUS_NOT_SUPPORTED;
  }

  StreamBase* createStream(OniSensorType sensor) override { return new Stream(sensors[sensor == ONI_SENSOR_COLOR]); }
  void destroyStream(StreamBase* stream) override { delete stream; }
};

struct Driver : DriverBase {
  using DriverBase::DriverBase;

  OniStatus initialize(DeviceConnectedCallback connected, DeviceDisconnectedCallback disconnected,
                       DeviceStateChangedCallback changed, void* cookie) override {
    DriverBase::initialize(connected, disconnected, changed, cookie);
    std::ifstream serials(file("serials"));
    for (std::string serial; serials >> serial;) {
      OniDeviceInfo info = {"", "Test", "camera", 0, 0};
      serial.copy(info.uri, sizeof info.uri - 1);
      deviceConnected(&info);
    }
    return ONI_STATUS_OK;
  }

  DeviceBase* deviceOpen(const char* uri, const char*) override { return new Device(uri); }
  void deviceClose(DeviceBase* device) override { delete device; }
  void shutdown() override {}
};

#define XN_NEW(kind, services) new kind(services)
#define XN_DELETE(driver) delete driver
ONI_EXPORT_DRIVER(Driver)
