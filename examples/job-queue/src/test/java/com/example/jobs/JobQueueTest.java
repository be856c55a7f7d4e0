package com.example.jobs;

import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Nested;

/** Three queues that choose differently. The model allows them all. */
class JobQueueTest {
  static class Driver implements JobQueueDriver {
    private final JobQueue queue;

    Driver(JobQueue queue) { this.queue = queue; }

    @Override public void submit(String j) { queue.submit(j); }
    @Override public void take(String w) { queue.take(w); }
    @Override public void finish(String w) { queue.finish(w); }

    @Override public Set<String> waiting() { return queue.waiting(); }
    @Override public Map<String, String> running() { return queue.running(); }
  }

  @Nested
  class OldestFirst extends JobQueueTests {
    @Override
    protected JobQueueDriver newDriver(JobQueueDriver.Setup setup) {
      return new Driver(new JobQueue(setup.capacity(), setup.urgent(), count -> 0));
    }
  }

  @Nested
  class NewestFirst extends JobQueueTests {
    @Override
    protected JobQueueDriver newDriver(JobQueueDriver.Setup setup) {
      return new Driver(new JobQueue(setup.capacity(), setup.urgent(), count -> count - 1));
    }
  }

  @Nested
  class AtRandom extends JobQueueTests {
    private final Random random = new Random(7);

    @Override
    protected JobQueueDriver newDriver(JobQueueDriver.Setup setup) {
      return new Driver(new JobQueue(setup.capacity(), setup.urgent(), random::nextInt));
    }
  }
}
