/** The outgoing HTTP client, with its address filter, retry policy and host limiter. */
@NullMarked
package io.castlift.http;

import org.jspecify.annotations.NullMarked;
