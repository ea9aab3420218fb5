package io.castlift.media;

/** A Spring event, published inside the transaction that ends a show's download run. */
public record MediaCompletedEvent(MediaStatus status) {}
