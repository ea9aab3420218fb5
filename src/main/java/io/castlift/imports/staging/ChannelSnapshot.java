package io.castlift.imports.staging;

import io.castlift.source.ShowFields;
import java.util.Set;

/**
 * A feed's channel values at one read.
 *
 * @param tags the keys of the channel's tags that had a value. Empty if unknown.
 */
public record ChannelSnapshot(ShowFields fields, Set<String> tags) {}
