// Adds to fakenect what only a Kinect can tell: its serial number and its calibration.

#include <libfreenect.h>
#include <libfreenect_registration.h>

int freenect_list_device_attributes(freenect_context* context, struct freenect_device_attributes** list) {
  static struct freenect_device_attributes only = {.camera_serial = "A00366"};
  *list = &only;
  return 1;
}

freenect_registration freenect_copy_registration(freenect_device* device) {
  static int32_t places[640 * 480][2];
  static int32_t shifts[FREENECT_DEPTH_MM_MAX_VALUE];
  for (int pixel = 0; pixel < 640 * 480; pixel++) {
    places[pixel][0] = pixel % 640 * 256;
    places[pixel][1] = pixel / 640;
  }
  for (int mm = 0; mm < FREENECT_DEPTH_MM_MAX_VALUE; mm++) shifts[mm] = -4 * 256;
  return (freenect_registration){
      .zero_plane_info = {.dcmos_emitter_dist = 7.5, .reference_distance = 120, .reference_pixel_size = 0.1},
      .const_shift = 200,
      .depth_to_rgb_shift = shifts,
      .registration_table = places,
  };
}
