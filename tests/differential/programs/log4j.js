org.apache.logging.log4j.LogManager.getLogger("probe").warn("logged");
