//! `/healthz` and `/metrics`.

use crate::harness::*;

#[test]
fn a_table_is_healthy_unless_a_sensor_is_down() {
    let untouched = start(&Tracker::new().config(), "");
    assert!(http(&untouched, "GET /healthz", "", "").starts_with("HTTP/1.1 200"));
    #[cfg(target_os = "linux")]
    {
        let unplugged = start("[infrared]\nsource = 'v4l2:/dev/no-such-camera'", "");
        assert!(http(&unplugged, "GET /healthz", "", "").starts_with("HTTP/1.1 503"));
        await_metrics(&unplugged, "tabletide_sensor_up{sensor=\"infrared\"} 0\n");
    }
}

#[test]
fn a_sensors_name_stays_a_label() {
    let daemon = start(&format!(r#"{SANDBOX}name = 'a"}} 9 \n'"#), "");
    await_metrics(&daemon, r#"tabletide_depth_noise_meters{sensor="a\"} 9 \\n"} 0.00"#);
}
