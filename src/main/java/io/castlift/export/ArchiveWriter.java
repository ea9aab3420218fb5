package io.castlift.export;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.Deflater;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/** Writes an export's files as a ZIP archive. */
final class ArchiveWriter {

    private ArchiveWriter() {}

    /** The central directory is written only after the last file, so a truncated archive cannot be opened. */
    static void writeFiles(Iterable<ExportFile> files, OutputStream out) throws IOException {
        var zip = new ZipArchiveOutputStream(new BufferedOutputStream(out, Export.BUFFER_SIZE));
        // Audio and images are compressed already.
        zip.setLevel(Deflater.NO_COMPRESSION);
        for (ExportFile file : files) {
            var entry = new ZipArchiveEntry(file.path());
            // Info-ZIP decodes the names of non-Unix entries in a DOS code page, despite the UTF-8 flag.
            entry.setUnixMode(UnixStat.FILE_FLAG | UnixStat.DEFAULT_FILE_PERM);
            // A streamed entry gets Zip64 fields only if its size is known.
            entry.setSize(file.size());
            zip.putArchiveEntry(entry);
            file.writeTo(zip);
            zip.closeArchiveEntry();
        }
        zip.close();
    }
}
