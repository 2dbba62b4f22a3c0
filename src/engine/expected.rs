//! Takes the expected outputs from the reference, and holds it to the pinned answers.

use std::sync::OnceLock;

use bytesize::ByteSize;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::gate::Need;
use super::prepare::jury_failure;
use super::programs::Compiled;
use super::{Engine, EngineError, Options, Prepared};
use crate::judging::{self, Allowance, BuildFailure, Data, Fault, Trial};
use crate::model::{Case, CaseResult, Digest, Program, Verdict};

#[derive(Serialize, Deserialize)]
enum StoredOutput {
    Small(Vec<u8>),
    /// In a file of its own.
    Large(Digest),
}

struct Reference<'a> {
    program: &'a Program,
    compiled: Compiled,
    allowance: Allowance,
}

impl Engine {
    pub(super) fn take_answers_from_reference(
        &self,
        prepared: &mut Prepared,
    ) -> Result<(), EngineError> {
        let problem = prepared.problem;
        let Some(program) = problem
            .reference
            .as_ref()
            .filter(|_| prepared.jury.interactor.is_none())
        else {
            return Ok(());
        };
        let compiled = match self.read(program, None, problem.limits.compiler) {
            Ok(source) => self.compile(source, self.fresh)?,
            Err(BuildFailure::Fault(Fault::Judge(cause)))
                if problem.cases.iter().all(|case| case.answer.is_some()) =>
            {
                prepared.warnings.push(format!(
                    "{}: the pinned answers serve alone, as the reference cannot be built: {cause}",
                    problem.id
                ));
                return Ok(());
            }
            Err(failure) => Err(failure),
        };
        let compiled = compiled.map_err(|failure| jury_failure(program, failure))?;
        let allowance = Allowance::new(
            prepared.time_limit,
            problem.limits.memory,
            &compiled.source.recipe,
        );
        let reference = Reference {
            program,
            compiled,
            allowance,
        };

        // Later cases are dropped once one fails, and the first in case order is reported.
        let outputs: Vec<OnceLock<Result<Data, EngineError>>> =
            problem.cases.iter().map(|_| OnceLock::new()).collect();
        let fails = |index: usize| {
            outputs[index]
                .get_or_init(|| self.expected_output(&reference, prepared, index))
                .is_err()
        };
        (0..outputs.len()).into_par_iter().position_first(fails);
        for (trial, output) in prepared.trials.iter_mut().zip(outputs) {
            trial.expected = output
                .into_inner()
                .expect("every case up to the first failure was run")?;
        }
        Ok(())
    }

    fn expected_output(
        &self,
        reference: &Reference,
        prepared: &Prepared,
        index: usize,
    ) -> Result<Data, EngineError> {
        let (case, trial) = (&prepared.problem.cases[index], &prepared.trials[index]);
        let output_limit = trial
            .stated_output_limit
            .unwrap_or(prepared.problem.limits.jury.output);
        let source = &reference.compiled.source;
        let key = Digest::of(&(
            "expected",
            judging::run_key(source.key, &source.recipe),
            trial.input_key(),
            reference.allowance,
            output_limit.as_u64(),
        ));
        let output = match self.stored_output(key)? {
            Some(output) => output,
            None => self.run_reference(
                reference,
                case,
                &Trial {
                    stated_output_limit: Some(output_limit),
                    ..trial.clone()
                },
                key,
            )?,
        };
        if let Some(pinned) = &case.answer
            && let Some(difference) = self.disagreement(&output, trial, prepared)?
        {
            let (reference, pinned) = (reference.program.path.display(), pinned.display());
            return Err(EngineError::Contest(format!(
                "{reference}: on case {} it disagrees with the pinned answer {pinned}: {difference}",
                case.name
            )));
        }
        Ok(output)
    }

    fn stored_output(&self, key: Digest) -> Result<Option<Data>, EngineError> {
        Ok(match self.stored(key)? {
            None => None,
            Some(StoredOutput::Small(bytes)) => Some(Data::in_memory(&bytes)),
            Some(StoredOutput::Large(content)) => {
                let file = self
                    .store
                    .large_output(content)
                    .and_then(|path| Data::from_file(&path, true).ok());
                file.filter(|found| found.digest == content)
            }
        })
    }

    fn run_reference(
        &self,
        reference: &Reference,
        case: &Case,
        trial: &Trial,
        key: Digest,
    ) -> Result<Data, EngineError> {
        let program = self
            .executable(&reference.compiled)?
            .map_err(|failure| jury_failure(reference.program, failure))?;
        let allowance = &reference.allowance;
        let ran = self.run_fairly(allowance, ByteSize(0), |worker, attempt| {
            worker.execute(program, trial, allowance, attempt)
        })?;
        let (Verdict::Accepted, Some(output)) = (ran.result.verdict, ran.output) else {
            return Err(reference_failure(
                reference.program,
                &case.name,
                &ran.result,
            ));
        };
        if output.len() <= Data::SMALL {
            self.store
                .put_artifact(key, &StoredOutput::Small(output.to_vec()));
            return Ok(Data::in_memory(&output));
        }
        let content = Digest::of_bytes(&output);
        let Some(path) = self.store.put_large_output(content, &output)? else {
            return Ok(Data::in_memory(&output));
        };
        self.store.put_artifact(key, &StoredOutput::Large(content));
        Data::from_file(&path, true)
            .map_err(|cause| EngineError::Host(format!("cannot read {}: {cause}", path.display())))
    }

    /// `trial` still holds the pinned answer. A checker that fails is left for the submissions'
    /// runs to report, as JE.
    fn disagreement(
        &self,
        output: &Data,
        trial: &Trial,
        prepared: &Prepared,
    ) -> Result<Option<String>, EngineError> {
        let agreed = Digest::of(&("agreed", output.digest, trial.key(&prepared.jury)));
        if output.digest == trial.expected.digest || self.stored::<()>(agreed)?.is_some() {
            return Ok(None);
        }
        let ruling = self.with_worker(Need::Memory(prepared.jury_memory()), |worker| {
            output.with_bytes(|output| worker.rule_on(output, trial, &prepared.jury))?
        })?;
        if ruling.verdict == Verdict::Accepted {
            self.store.put_artifact(agreed, &());
        }
        Ok((ruling.verdict == Verdict::WrongAnswer).then_some(ruling.message))
    }

    /// An interactive problem has no expected output, but its reference must still pass.
    pub(super) fn try_interactive_reference(&self, prepared: &Prepared) -> Result<(), EngineError> {
        let Some(program) = prepared
            .problem
            .reference
            .as_ref()
            .filter(|_| prepared.jury.interactor.is_some())
        else {
            return Ok(());
        };
        let result = self.judge_solution(prepared, program, Options::default())?;
        match (result.verdict, result.first_failure()) {
            (Verdict::CompileError, _) => Err(jury_failure(
                program,
                BuildFailure::Rejected(result.message),
            )),
            (Verdict::JudgeError, _) | (_, None) => Ok(()),
            (_, Some(case)) => Err(reference_failure(program, &case.name, case)),
        }
    }
}

fn reference_failure(reference: &Program, case: &str, result: &CaseResult) -> EngineError {
    let stderr = result
        .evidence
        .as_ref()
        .map_or("", |evidence| &evidence.stderr);
    let message = format!(
        "{}: the reference fails on case {case} with {}: {}\n{stderr}",
        reference.path.display(),
        result.verdict,
        result.message
    );
    let blame = if result.verdict == Verdict::JudgeError {
        EngineError::Host
    } else {
        EngineError::Contest
    };
    blame(message.trim_end().to_owned())
}
