use retry_core::retry;

#[fn_error_context::context(move, "downloading")]
#[retry(keep(offset))]
async fn download(mut offset: u32) -> anyhow::Result<u32> {
    offset += 1;
    Ok(offset)
}

fn main() {}
