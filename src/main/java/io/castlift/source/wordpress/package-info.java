/** WordPress exports (WXR). */
@NullMarked
package io.castlift.source.wordpress;

import org.jspecify.annotations.NullMarked;
