//! The options of `set` and `shopt`.

use serde::{Deserialize, Serialize};

use super::Interp;

macro_rules! options {
    (
        set { $($set:ident $set_name:literal,)* }
        shopt { $($shopt:ident $shopt_name:literal,)* }
        hidden { $($(#[$doc:meta])* $hidden:ident,)* }
    ) => {
        #[derive(Clone, Copy, Eq, PartialEq)]
        pub(crate) enum Opt { $($set,)* $($shopt,)* $($(#[$doc])* $hidden,)* }

        impl Opt {
            /// The options of `set -o`, in the order that it lists them.
            pub const SET: &[(&str, Self)] = &[$(($set_name, Self::$set)),*];
            /// The options of `shopt`, in the order that it lists them.
            pub const SHOPT: &[(&str, Self)] = &[$(($shopt_name, Self::$shopt)),*];
        }
    };
}

options! {
    set {
        AllExport "allexport", BraceExpand "braceexpand", Emacs "emacs", ErrExit "errexit", ErrTrace "errtrace",
        FuncTrace "functrace", HashAll "hashall", HistExpand "histexpand", History "history", IgnoreEof "ignoreeof",
        Comments "interactive-comments", Keyword "keyword", Monitor "monitor", NoClobber "noclobber", NoExec "noexec",
        NoGlob "noglob", NoLog "nolog", Notify "notify", NoUnset "nounset", OneCmd "onecmd", Physical "physical",
        PipeFail "pipefail", Posix "posix", Privileged "privileged", Verbose "verbose", Vi "vi", XTrace "xtrace",
    }
    shopt {
        AutoCd "autocd", AssocExpandOnce "assoc_expand_once", CdableVars "cdable_vars", CdSpell "cdspell",
        CheckHash "checkhash", CheckJobs "checkjobs", CheckWinSize "checkwinsize", CmdHist "cmdhist",
        Compat31 "compat31", Compat32 "compat32", Compat40 "compat40", Compat41 "compat41", Compat42 "compat42",
        Compat43 "compat43", Compat44 "compat44", CompleteFullQuote "complete_fullquote", DirExpand "direxpand",
        DirSpell "dirspell", DotGlob "dotglob", ExecFail "execfail", ExpandAliases "expand_aliases",
        ExtDebug "extdebug", ExtGlob "extglob", ExtQuote "extquote", FailGlob "failglob", ForceFignore "force_fignore",
        GlobAsciiRanges "globasciiranges", GlobSkipDots "globskipdots", GlobStar "globstar", GnuErrFmt "gnu_errfmt",
        HistAppend "histappend", HistReedit "histreedit", HistVerify "histverify", HostComplete "hostcomplete",
        HupOnExit "huponexit", InheritErrExit "inherit_errexit", InteractiveComments "interactive_comments",
        LastPipe "lastpipe", LitHist "lithist", LocalVarInherit "localvar_inherit", LocalVarUnset "localvar_unset",
        LoginShell "login_shell", MailWarn "mailwarn", NoEmptyCmdCompletion "no_empty_cmd_completion",
        NoCaseGlob "nocaseglob", NoCaseMatch "nocasematch", NoExpandTranslation "noexpand_translation",
        NullGlob "nullglob", PatsubReplacement "patsub_replacement", ProgComp "progcomp",
        ProgCompAlias "progcomp_alias", PromptVars "promptvars", RestrictedShell "restricted_shell",
        ShiftVerbose "shift_verbose", SourcePath "sourcepath", VarRedirClose "varredir_close", XpgEcho "xpg_echo",
    }
    hidden {
        Interactive,
        /// The script came with `-c`.
        FromString,
        /// The script comes from standard input.
        FromStdin,
        /// The run is one line of an interactive session, which goes on.
        KeepExitTrap,
    }
}

/// The options that have a letter, in the order of `$-`.
const LETTERS: [(u8, Opt); 22] = [
    (b'a', Opt::AllExport),
    (b'b', Opt::Notify),
    (b'e', Opt::ErrExit),
    (b'f', Opt::NoGlob),
    (b'h', Opt::HashAll),
    (b'i', Opt::Interactive),
    (b'k', Opt::Keyword),
    (b'm', Opt::Monitor),
    (b'n', Opt::NoExec),
    (b'p', Opt::Privileged),
    (b't', Opt::OneCmd),
    (b'u', Opt::NoUnset),
    (b'v', Opt::Verbose),
    (b'x', Opt::XTrace),
    (b'B', Opt::BraceExpand),
    (b'C', Opt::NoClobber),
    (b'E', Opt::ErrTrace),
    (b'H', Opt::HistExpand),
    (b'P', Opt::Physical),
    (b'T', Opt::FuncTrace),
    (b'c', Opt::FromString),
    (b's', Opt::FromStdin),
];

impl Opt {
    pub fn named(table: &[(&str, Self)], name: &[u8]) -> Option<Self> {
        table.iter().find(|(known, _)| known.as_bytes() == name).map(|(_, option)| *option)
    }

    /// Why it cannot be turned on, if it would change what a script does but is not implemented.
    pub fn refusal(self) -> Option<&'static str> {
        use Opt::*;
        match self {
            Keyword | OneCmd => Some("-k (keyword) and -t (onecmd) are not supported"),
            History => Some("history is not supported: this shell keeps none"),
            GnuErrFmt => Some("gnu_errfmt is not supported"),
            Compat31 | Compat32 | Compat40 | Compat41 | Compat42 | Compat43 | Compat44 => {
                Some("the rules of older versions are not supported: this shell follows bash 5.2")
            }
            _ => None,
        }
    }

    /// The option that `set` knows by this letter.
    pub fn lettered(letter: u8) -> Option<Self> {
        LETTERS.iter().find(|(known, _)| *known == letter && !b"ics".contains(known)).map(|(_, option)| *option)
    }
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Options([u64; 2]);

impl Default for Options {
    fn default() -> Self {
        use Opt::*;
        let mut options = Self([0; 2]);
        let on = [
            BraceExpand,
            HashAll,
            Comments,
            CheckWinSize,
            CmdHist,
            CompleteFullQuote,
            ExtQuote,
            ForceFignore,
            GlobAsciiRanges,
            GlobSkipDots,
            HostComplete,
            InteractiveComments,
            PatsubReplacement,
            ProgComp,
            PromptVars,
            SourcePath,
        ];
        on.into_iter().for_each(|option| options.set(option, true));
        options
    }
}

impl Options {
    #[inline]
    pub fn has(self, option: Opt) -> bool {
        self.0[option as usize / 64] & 1 << (option as usize % 64) != 0
    }

    pub fn set(&mut self, option: Opt, on: bool) {
        let (word, bit) = (&mut self.0[option as usize / 64], 1 << (option as usize % 64));
        *word = if on { *word | bit } else { *word & !bit };
        match option {
            Opt::Vi if on => self.set(Opt::Emacs, false),
            Opt::Emacs if on => self.set(Opt::Vi, false),
            Opt::ExtDebug => [Opt::ErrTrace, Opt::FuncTrace].into_iter().for_each(|it| self.set(it, on)),
            Opt::Posix if on => [Opt::ExpandAliases, Opt::InheritErrExit].into_iter().for_each(|it| self.set(it, true)),
            _ => {}
        }
    }

    /// The names of those in `table` that are on, as in `SHELLOPTS`.
    pub fn names(self, table: &[(&str, Opt)]) -> Vec<u8> {
        bstr::join(":", table.iter().filter(|(_, option)| self.has(*option)).map(|(name, _)| name))
    }
}

impl Interp {
    /// `$-`
    pub fn option_letters(&self) -> Vec<u8> {
        LETTERS.iter().filter(|(_, option)| self.options.has(*option)).map(|(letter, _)| *letter).collect()
    }
}
