package com.example.jobs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;

public class JobQueue {
  private final int capacity;
  private final Set<String> urgent;
  private final IntUnaryOperator policy;
  private final List<String> waiting = new ArrayList<>();
  private final Map<String, String> running = new HashMap<>();

  /** The policy picks one of so many jobs, which are in order of arrival, to run or to shed. */
  public JobQueue(int capacity, Set<String> urgent, IntUnaryOperator policy) {
    this.capacity = capacity;
    this.urgent = urgent;
    this.policy = policy;
  }

  public synchronized void submit(String job) {
    if (waiting.contains(job) || running.containsValue(job)) {
      throw new IllegalStateException(job + " is already submitted");
    }
    waiting.add(job);
    if (waiting.size() > capacity) {
      waiting.remove(policy.applyAsInt(waiting.size()));
    }
  }

  public synchronized String take(String worker) {
    if (running.containsKey(worker) || waiting.isEmpty()) {
      throw new IllegalStateException(worker + " can take no job");
    }
    List<String> first = waiting.stream().filter(urgent::contains).collect(Collectors.toList());
    List<String> among = first.isEmpty() ? waiting : first;
    String job = among.get(policy.applyAsInt(among.size()));
    waiting.remove(job);
    running.put(worker, job);
    return job;
  }

  public synchronized void finish(String worker) {
    if (running.remove(worker) == null) {
      throw new IllegalStateException(worker + " is idle");
    }
  }

  public synchronized Set<String> waiting() {
    return Set.copyOf(waiting);
  }

  public synchronized Map<String, String> running() {
    return Map.copyOf(running);
  }
}
