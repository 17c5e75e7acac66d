//! Who gets what from the server.

use super::*;

#[test]
fn only_the_first_to_use_the_entrance_gets_the_page_and_nothing_outside_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("game");
    std::fs::create_dir(&root).unwrap();
    std::fs::write(root.join("my page.html"), "\u{feff}<!DOCTYPE html><p>Hello").unwrap();
    std::fs::write(folder.path().join("secret"), "secret").unwrap();
    let heartbeat = UdpSocket::bind("127.0.0.1:0").unwrap();
    let daemon = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("ws://{}", daemon.local_addr().unwrap());
    let server = PageServer::start(&root, "my page.html", &url, 0.5, heartbeat.local_addr().unwrap()).unwrap();
    let agent = ureq::Agent::from(
        ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false).build(),
    );

    let entered = agent.get(&server.entrance).call().unwrap();
    let [cookie, page] = ["set-cookie", "location"].map(|name| entered.headers()[name].to_str().unwrap());
    let cookie = cookie.split(';').next().unwrap();
    let origin = format!("http://{}", server.address);
    let get = |path: &str, cookie: &str, from: &str| {
        agent.get(format!("{origin}{path}")).header("cookie", cookie).header("origin", from).call().unwrap()
    };
    let text = get(page, cookie, &origin).body_mut().read_to_string().unwrap();
    assert!(
        text.starts_with("\u{feff}<!DOCTYPE html><script")
            && text.ends_with("</script><p>Hello")
            && text.contains("0.50"),
        "{text}"
    );
    assert_eq!(agent.get(&server.entrance).call().unwrap().status(), 403);
    for (path, cookie, from, status) in [
        (page, "tabletide=guess", &*origin, 403),
        ("/v1/stream", "", &origin, 403),
        ("/v1/stream", cookie, "http://127.0.0.1:1", 403),
        ("/%2e%2e/secret", cookie, &origin, 404),
    ] {
        assert_eq!(get(path, cookie, from).status(), status, "{path}");
    }
    agent.post(format!("{origin}/.tabletide/alive")).header("cookie", cookie).send_empty().unwrap();
    assert_eq!(heartbeat.recv(&mut [0; 8]).unwrap(), 5);
}
