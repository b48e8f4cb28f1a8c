#[cfg(test)]
mod tests;

pub fn is_taxed() -> bool {
    true
}
