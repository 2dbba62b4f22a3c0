package judge_runner;

/** It compiles only where AssertJ is installed. */
interface AssertJ extends org.assertj.core.api.WithAssertions {}
