# The first pod on each node makes a checkpoint. The other pods there, and every restart, only restore it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: relay-checkpoints
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: relay
spec:
  replicas: 3
  selector:
    matchLabels: {app: relay}
  template:
    metadata:
      labels: {app: relay}
    spec:
      securityContext:
        runAsUser: 54321
        runAsGroup: 54321
        runAsNonRoot: true
        fsGroup: 54321
        # Otherwise the kubelet would make the checkpoints writable by the group, and zygote would refuse them.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - name: checkpoints
          persistentVolumeClaim: {claimName: relay-checkpoints}
        - name: tmp
          emptyDir: {}
      initContainers:
        - name: make-checkpoint
          image: &image example/board:1
          command: ["make-checkpoint", "$(CHECKPOINT)", "http://127.0.0.1:8080/1"]
          args: ["@/opt/board/relay/words", "0.0.0.0", "8080"]
          env: &env
            - name: NODE
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
            # A checkpoint fits one kernel and processor. Change the number along with the image or the limits.
            - name: CHECKPOINT
              value: /var/1/$(NODE)
          # A JVM sizes itself by its limits, so both containers must have the same ones.
          resources: &resources
            limits: {cpu: "1", memory: 192Mi}
          volumeMounts: &mounts
            - {name: checkpoints, mountPath: /var}
            - {name: tmp, mountPath: /tmp}
          securityContext: &restrictions
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      containers:
        - name: relay
          image: *image
          command: ["zjava", "-XX:CRaCRestoreFrom=$(CHECKPOINT)"]
          env: *env
          resources: *resources
          volumeMounts: *mounts
          securityContext: *restrictions
          ports:
            - containerPort: 8080
          readinessProbe:
            httpGet: {path: /1, port: 8080}
