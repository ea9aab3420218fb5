package io.castlift.queue;

/** Stops a task whose lease is lost, whose work was cancelled, or whose node is shutting down. */
public final class LeaseRevokedException extends RuntimeException {}
