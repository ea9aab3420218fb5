/** Storage of downloaded files, on disk or in S3. */
@NullMarked
package io.castlift.media.storage;

import org.jspecify.annotations.NullMarked;
