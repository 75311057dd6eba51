use retry_core::retry;

#[retry(keep(address))]
async fn fetch(mut address: std::net::SocketAddr) -> std::io::Result<()> {
    async move { address.set_port(1) }.await;
    Ok(())
}

fn main() {}
