//! Assertions on the JSON of a grading.

use serde_json::Value;

#[derive(Debug)]
pub struct Report(pub Value);

impl Report {
    pub fn results(&self) -> &[Value] {
        self.0["results"].as_array().unwrap()
    }

    /// The contestant's first result.
    #[track_caller]
    pub fn of(&self, contestant: &str) -> &Value {
        let found = self
            .results()
            .iter()
            .find(|result| result["contestant"] == contestant);
        found.unwrap_or_else(|| panic!("no result for {contestant} in {:#}", self.0))
    }

    /// The contestant has this verdict, and the message that explains it holds each of the texts.
    /// That is the result's own message or, without one, that of the first case with the verdict.
    #[track_caller]
    pub fn has(&self, contestant: &str, verdict: &str, texts: &[&str]) -> &Self {
        let result = self.equals(contestant, "/verdict", verdict).of(contestant);
        let mut cases = result["cases"].as_array().unwrap().iter();
        let message = match cases.position(|case| case["verdict"] == verdict) {
            Some(case) if result["message"] == "" => format!("/cases/{case}/message"),
            _ => "/message".to_owned(),
        };
        for text in texts {
            self.contains(contestant, &message, text);
        }
        self
    }

    /// A field of the contestant's result, named by a JSON pointer such as `/cases/0/message`.
    #[track_caller]
    pub fn field(&self, contestant: &str, pointer: &str) -> &Value {
        let result = self.of(contestant);
        let Some(field) = result.pointer(pointer) else {
            panic!("no {pointer} in {result:#}")
        };
        field
    }

    #[track_caller]
    pub fn equals(&self, contestant: &str, pointer: &str, value: impl Into<Value>) -> &Self {
        let (field, result) = (self.field(contestant, pointer), self.of(contestant));
        assert_eq!(*field, value.into(), "{pointer} of {result:#}");
        self
    }

    /// The field is a string with this text in it.
    #[track_caller]
    pub fn contains(&self, contestant: &str, pointer: &str, text: &str) -> &Self {
        let field = self.field(contestant, pointer).as_str();
        assert!(
            field.is_some_and(|field| field.contains(text)),
            "no {text:?} in {pointer} of {:#}",
            self.of(contestant)
        );
        self
    }

    /// The contestant's row of the scoreboard.
    #[track_caller]
    pub fn row(&self, contestant: &str) -> &Value {
        let mut rows = self.0["standings"].as_array().unwrap().iter();
        rows.find(|row| row["contestant"] == contestant).unwrap()
    }

    /// One of the grading's warnings holds this text.
    pub fn warns(&self, text: &str) -> bool {
        let mut warnings = self.0["warnings"].as_array().unwrap().iter();
        warnings.any(|warning| warning.as_str().unwrap().contains(text))
    }

    /// The verdicts of the contestant's cases, such as `AC WA SKIP`.
    pub fn cases(&self, contestant: &str) -> String {
        let cases = self.of(contestant)["cases"].as_array().unwrap();
        cases
            .iter()
            .map(|case| case["verdict"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The numbers of executed and of reused runs.
    pub fn runs(&self) -> (u64, u64) {
        let count = |kind| self.0["runs"][kind].as_u64().unwrap();
        (count("executed"), count("reused"))
    }

    /// Everything that must not depend on timing or on the machine: verdicts, scores and standings.
    pub fn outcome(&self) -> Value {
        let result = |result: &Value| {
            let cases: Vec<_> = result["cases"]
                .as_array()
                .unwrap()
                .iter()
                .map(|case| [&case["name"], &case["verdict"]])
                .collect();
            serde_json::json!([result["path"], result["verdict"], result["score"], cases])
        };
        serde_json::json!([
            self.results().iter().map(result).collect::<Vec<_>>(),
            self.0["standings"]
        ])
    }
}
