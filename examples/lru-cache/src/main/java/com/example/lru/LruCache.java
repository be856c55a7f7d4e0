package com.example.lru;

import java.util.LinkedHashMap;
import java.util.Map;

/** Iterates from the least recently used entry to the most. */
public class LruCache extends LinkedHashMap<String, String> {
  private static final long serialVersionUID = 1L;

  private final int capacity;

  public LruCache(int capacity) {
    super(16, 0.75f, true);
    this.capacity = capacity;
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<String, String> eldest) {
    return size() > capacity;
  }
}
