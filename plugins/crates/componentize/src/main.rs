//! `componentize MODULE COMPONENT`. It is a crate here so that the lock file pins the encoder.

use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [module, component] = arguments.as_slice() else {
        return Err("usage: componentize MODULE COMPONENT".into());
    };
    let bytes = wit_component::ComponentEncoder::default().validate(true).module(&fs::read(module)?)?.encode()?;
    Ok(fs::write(component, bytes)?)
}
