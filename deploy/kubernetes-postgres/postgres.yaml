apiVersion: v1
kind: Service
metadata:
  name: attendo-postgres
spec:
  selector: { app.kubernetes.io/name: attendo-postgres }
  ports: [{ name: postgres, port: 5432 }]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: attendo-postgres
spec:
  serviceName: attendo-postgres
  selector:
    matchLabels: { app.kubernetes.io/name: attendo-postgres }
  template:
    metadata:
      labels: { app.kubernetes.io/name: attendo-postgres }
    spec:
      automountServiceAccountToken: false
      securityContext: # 999 is the image's own user
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: postgres
          image: postgres:17
          ports: [{ name: postgres, containerPort: 5432 }]
          env:
            - { name: POSTGRES_USER, value: attendo }
            - name: POSTGRES_PASSWORD
              valueFrom: { secretKeyRef: { name: attendo-postgres, key: password } }
            - name: PGDATA # not the volume's root, which may hold lost+found
              value: /var/lib/postgresql/data/attendo
          volumeMounts: [{ name: data, mountPath: /var/lib/postgresql/data }]
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          readinessProbe:
            exec: { command: [pg_isready, --host=127.0.0.1, --username=attendo] }
            periodSeconds: 5
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 10Gi } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: attendo-postgres
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: attendo-postgres }
  ingress:
    - from: [{ podSelector: { matchLabels: { app.kubernetes.io/name: attendo } } }]
      ports: [{ port: 5432 }]
