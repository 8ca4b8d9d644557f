import java.io.*;
import java.nio.file.*;
import java.util.Arrays;

/**
 * Runs javac once for each line of input, which holds a file's name and then javac's arguments,
 * parted by tabs. The exit status and the messages are written to that file.
 */
class Javac {
    public static void main(String[] unused) throws IOException {
        var requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] words = line.split("\t");
            var messages = new StringWriter();
            String[] arguments = Arrays.copyOfRange(words, 1, words.length);
            int status = com.sun.tools.javac.Main.compile(arguments, new PrintWriter(messages));
            try {
                Path draft = Files.writeString(Path.of(words[0] + ".draft"), status + "\n" + messages);
                Files.move(draft, Path.of(words[0]));
            } catch (NoSuchFileException gone) {
                // The worker was stopped meanwhile, and its folder removed.
            }
        }
    }
}
