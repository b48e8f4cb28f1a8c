//! Wraps a core WebAssembly module as a component: `componentize MODULE COMPONENT`.
//!
//! This is a crate of the workspace so that the lock file pins the version of the encoder.

use std::{env, error::Error, fs};
use wit_component::ComponentEncoder;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [module_path, component_path] = arguments.as_slice() else {
        return Err("usage: componentize MODULE COMPONENT".into());
    };
    let module = fs::read(module_path)?;
    let component = ComponentEncoder::default().validate(true).module(&module)?.encode()?;
    fs::write(component_path, component)?;
    Ok(())
}
