//! Leaves an input for `reduce`: the culprit's IR and, where it can, all that it takes to run that.
//!
//! `reduce` runs a module's `main` without arguments. So the program's own gets another name, in the
//! module or in its object, and the module gets one that calls it as the run does.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

use crate::orders::{Unit, UnitKind};
use crate::project::{Build, Site};

const OWN_MAIN: &str = "program.main";

/// The objects and libraries of a program, but for the culprit's, and how it is run.
pub struct Harness {
    pub link_flags: Vec<String>,
    arguments: Vec<String>,
}

impl Harness {
    /// Copies what it needs into `folder`. `None` unless the run is just a C or C++ program of the
    /// project's, with arguments.
    pub fn gather(
        site: &Site,
        build: &mut Build,
        culprit: &Unit,
        run: &str,
        folder: &Path,
    ) -> Result<Option<Self>> {
        let is_plain = culprit.kind == UnitKind::File
            && !run.contains(['|', '&', ';', '<', '>', '$', '`', '*', '(']);
        let Some(mut arguments) = shlex::split(run).filter(|words| is_plain && !words.is_empty())
        else {
            return Ok(None);
        };
        let (tree, folder) = (&site.compilers.tree, path::absolute(folder)?);
        site.within(build, |build| {
            let program = fs::canonicalize(tree.join(&arguments[0])).ok();
            let is_it = |unit: &&Unit| {
                unit.kind == UnitKind::Link && Some(&unit.product) == program.as_ref()
            };
            let Some(link) = build.units.values().find(is_it) else { return Ok(None) };
            let mut copies = Copies { folder: &folder, count: 0 };
            for argument in &mut arguments[1..] {
                if let Some(copy) = copies.of(&tree.join(&*argument), tree)? {
                    *argument = copy;
                }
            }
            Ok(Some(Self { link_flags: link_flags(site, link, culprit, &mut copies)?, arguments }))
        })
    }

    /// The module with its new `main`. The call is through a volatile pointer, so that no pass learns
    /// the arguments.
    pub fn around(&self, module: &str) -> String {
        let mut text = module.replace("@main(", &format!("@{OWN_MAIN}("));
        if !text.contains(&format!("@{OWN_MAIN}(")) {
            text += &format!("declare i32 @{OWN_MAIN}(i32, ptr)\n");
        }
        let (mut pointers, count) = (String::new(), self.arguments.len());
        for (index, argument) in self.arguments.iter().enumerate() {
            let bytes: String =
                argument.bytes().chain([0]).map(|byte| format!("\\{byte:02X}")).collect();
            text += &format!(
                "@run.{index} = internal global [{} x i8] c\"{bytes}\"\n",
                argument.len() + 1
            );
            pointers += &format!("ptr @run.{index}, ");
        }
        text + &format!(
            "@run.arguments = internal global [{} x ptr] [{pointers}ptr null]\n\
             @run.start = global ptr @{OWN_MAIN}\n\
             define i32 @main() {{\n  \
               %start = load volatile ptr, ptr @run.start\n  \
               %status = call i32 %start(i32 {count}, ptr @run.arguments)\n  \
               ret i32 %status\n\
             }}\n",
            count + 1
        )
    }
}

fn link_flags(
    site: &Site,
    link: &Unit,
    culprit: &Unit,
    copies: &mut Copies,
) -> Result<Vec<String>> {
    let (mut flags, mut words) = (Vec::new(), link.arguments.iter());
    let folders: Vec<_> = link
        .arguments
        .iter()
        .filter_map(|word| word.strip_prefix("-L"))
        .map(|it| link.directory.join(it))
        .collect();
    while let Some(word) = words.next() {
        let own_library = |name| {
            let files = folders.iter().flat_map(|folder| {
                ["a", "so"].map(|kind| folder.join(format!("lib{name}.{kind}")))
            });
            files.into_iter().find(|file| file.starts_with(&site.compilers.tree) && file.is_file())
        };
        let file = word
            .strip_prefix("-l")
            .and_then(own_library)
            .unwrap_or_else(|| link.directory.join(word));
        if ["-o", "-MF", "-MT"].contains(&word.as_str()) {
            words.next();
        } else if fs::canonicalize(&file).is_ok_and(|it| it == culprit.product) {
            continue;
        } else if let Some(copy) = copies.of(&file, &site.exchange.0)? {
            let rename = format!("--redefine-sym=main={OWN_MAIN}");
            site.tools.run(site.tools.command("llvm-objcopy").args([&rename, &copy]), "")?;
            // The loader looks for a shared library under a name that the link step finds in it.
            if let Some((stem, _)) = file.file_name().and_then(|it| it.to_str()?.split_once(".so"))
            {
                let folder = Path::new(&copy).with_file_name("");
                for twin in fs::read_dir(file.with_file_name(""))?.flatten() {
                    if twin.file_name().to_string_lossy().starts_with(&format!("{stem}.so")) {
                        fs::copy(&file, folder.join(twin.file_name()))?;
                    }
                }
                flags.extend(["-rdynamic".to_owned(), format!("-Wl,-rpath,{}", folder.display())]);
            }
            flags.push(copy);
        } else if !word.starts_with('-')
            || ["-l", "-L", "-pthread", "--driver-mode"].iter().any(|it| word.starts_with(it))
        {
            flags.extend((word.starts_with('-') || file.is_file()).then(|| word.clone()));
        }
    }
    Ok(flags)
}

struct Copies<'c> {
    folder: &'c Path,
    count: usize,
}

impl Copies<'_> {
    /// The path of a copy, if it is a file that will go with the folder `passing`.
    fn of(&mut self, file: &Path, passing: &Path) -> Result<Option<String>> {
        let (true, Some(name)) = (file.starts_with(passing) && file.is_file(), file.file_name())
        else {
            return Ok(None);
        };
        self.count += 1;
        let folder = self.folder.join(self.count.to_string());
        let copy = folder.join(name);
        fs::create_dir_all(folder)?;
        fs::copy(file, &copy).with_context(|| format!("cannot write {}", copy.display()))?;
        Ok(Some(copy.display().to_string()))
    }
}

/// All the bitcode that a link step is given, as one module.
pub fn linked_bitcode(site: &Site, build: &mut Build, link: &Unit) -> Result<Option<String>> {
    site.within(build, |_| {
        let is_code = |file: &PathBuf| {
            file.extension().is_some_and(|it| it == "o" || it == "a") && *file != link.product
        };
        let files = link.arguments.iter().map(|word| link.directory.join(word)).filter(is_code);
        let linked = site.tools.run(
            site.tools.command("llvm-link").args(["-S", "--ignore-non-bitcode"]).args(files),
            "",
        )?;
        Ok(linked.succeeded().then(|| String::from_utf8_lossy(&linked.stdout).into_owned()))
    })
}
